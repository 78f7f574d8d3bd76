package watch

import "golang.org/x/sys/unix"

// silentFileSystem names a folder's kind of file system if it accepts watches,
// yet sends no events for changes from the other side. 9P is how WSL mounts
// Windows drives, and FUSE how most containers and virtual machines share folders.
func silentFileSystem(dir string) string {
	var info unix.Statfs_t
	if unix.Statfs(dir, &info) != nil {
		return ""
	}
	return silentFileSystems[uint32(info.Type)]
}

var silentFileSystems = map[uint32]string{
	unix.V9FS_MAGIC: "9P", unix.NFS_SUPER_MAGIC: "NFS", unix.FUSE_SUPER_MAGIC: "FUSE",
	unix.SMB_SUPER_MAGIC: "SMB", unix.SMB2_SUPER_MAGIC: "SMB", unix.CIFS_SUPER_MAGIC: "SMB",
}
