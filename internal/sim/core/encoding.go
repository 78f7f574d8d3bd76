package core

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"hash"
	"io"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

var hashAlgorithms = map[string]func() hash.Hash{"Md5": md5.New, "Sha1": sha1.New, "Sha256": sha256.New}

func defineEncoding(c *engine.Catalog) {
	c.Define("EncodingService", engine.Model{Members: engine.Members{
		"ComputeStringHash": member.Limited(member.Query(computeStringHash), "Blake2b and Blake3 are unsupported"),
	}})
}

func computeStringHash(c engine.Call) any {
	algorithm := member.ItemArg(c, 2, "HashAlgorithm", "")
	if hashAlgorithms[algorithm] == nil {
		c.World.Unsupported("Enum.HashAlgorithm." + algorithm)
	}
	hasher := hashAlgorithms[algorithm]()
	_, _ = io.WriteString(hasher, c.Text(1)) // a hash takes anything
	return string(hasher.Sum(nil))
}
