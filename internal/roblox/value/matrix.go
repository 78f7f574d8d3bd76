package value

import "math"

// MatrixFromColumns returns the matrix that takes the X, Y and Z axes to x, y and z.
func MatrixFromColumns(x, y, z Vector3) Matrix3 {
	return Matrix3{{x.X, y.X, z.X}, {x.Y, y.Y, z.Y}, {x.Z, y.Z, z.Z}}
}

// Column returns where m takes axis i.
func (m Matrix3) Column(i int) Vector3 { return Vector3{m[0][i], m[1][i], m[2][i]} }

func (m Matrix3) row(i int) Vector3 { return Vector3{m[i][0], m[i][1], m[i][2]} }

// Transpose returns the inverse of a rotation.
func (m Matrix3) Transpose() Matrix3 { return MatrixFromColumns(m.row(0), m.row(1), m.row(2)) }

// Apply returns m times v.
func (m Matrix3) Apply(v Vector3) Vector3 {
	return Vector3{m.row(0).Dot(v), m.row(1).Dot(v), m.row(2).Dot(v)}
}

// Mul returns m times n.
func (m Matrix3) Mul(n Matrix3) Matrix3 {
	return MatrixFromColumns(m.Apply(n.Column(0)), m.Apply(n.Column(1)), m.Apply(n.Column(2)))
}

// Orthonormalize makes the columns unit and perpendicular, keeping the first one's direction.
func (m Matrix3) Orthonormalize() Matrix3 {
	x, y, z := m.Column(0).Unit(), m.Column(1), m.Column(2)
	y = y.Sub(x.Scale(x.Dot(y))).Unit()
	z = z.Sub(x.Scale(x.Dot(z)).Add(y.Scale(y.Dot(z)))).Unit()
	return MatrixFromColumns(x, y, z)
}

// RotationOrder is the value of an Enum.RotationOrder.
type RotationOrder uint8

// The orders in which Euler angles apply.
const (
	OrderXYZ RotationOrder = iota
	OrderXZY
	OrderYZX
	OrderYXZ
	OrderZXY
	OrderZYX
)

// axes returns the order's axes. Renaming them to X, Y and Z turns every order
// into XYZ; where that renaming is a mirror, angles change their sign.
func (o RotationOrder) axes() (i, j, k int, handedness float32) {
	axes := [...][3]int{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}[o]
	handedness = -1
	if (axes[0]+1)%3 == axes[1] {
		handedness = 1
	}
	return axes[0], axes[1], axes[2], handedness
}

// MatrixFromEulerAngles returns the rotation by angles, in radians about each axis.
func MatrixFromEulerAngles(angles Vector3, order RotationOrder) Matrix3 {
	i, j, k, handedness := order.axes()
	angles = angles.Scale(handedness)
	about := [3]float32{angles.X, angles.Y, angles.Z}
	si, ci := sin(about[i]), cos(about[i])
	sj, cj := sin(about[j]), cos(about[j])
	sk, ck := sin(about[k]), cos(about[k])

	var m Matrix3
	m[i][i], m[i][j], m[i][k] = mul(cj, ck), -mul(cj, sk), sj
	m[j][i] = mul(mul(ck, si), sj) + mul(ci, sk)
	m[j][j] = mul(ci, ck) - mul(mul(si, sj), sk)
	m[j][k] = -mul(cj, si)
	m[k][i] = mul(si, sk) - mul(mul(ci, ck), sj)
	m[k][j] = mul(ck, si) + mul(mul(ci, sj), sk)
	m[k][k] = mul(ci, cj)
	return m
}

// EulerAngles is the inverse of MatrixFromEulerAngles. In gimbal lock, the last angle is zero.
func (m Matrix3) EulerAngles(order RotationOrder) Vector3 {
	i, j, k, handedness := order.axes()
	var about [3]float32
	if lean := m[i][k]; abs(lean) >= 1 {
		about[i] = handedness * atan2(mul(sign(lean), m[j][i]), m[j][j])
		about[j] = handedness * sign(lean) * (math.Pi / 2)
	} else {
		about[i] = atan2(-handedness*m[j][k], m[k][k])
		about[j] = asin(handedness * lean)
		about[k] = atan2(-handedness*m[i][j], m[i][i])
	}
	return Vector3{about[0], about[1], about[2]}
}

// MatrixFromAxisAngle returns the right-handed rotation about axis, which may have any length.
func MatrixFromAxisAngle(axis Vector3, angle float32) Matrix3 {
	if axis != (Vector3{}) {
		axis = axis.Unit()
	}
	s, c := sin(angle), cos(angle)
	turn := func(v Vector3) Vector3 {
		return axis.Scale(axis.Dot(v)).Scale(1 - c).Add(v.Scale(c)).Add(axis.Cross(v).Scale(s))
	}
	return MatrixFromColumns(turn(XAxis), turn(YAxis), turn(ZAxis))
}

// AxisAngle returns a unit axis and an angle from 0 to pi. With no rotation, the axis is X.
func (m Matrix3) AxisAngle() (Vector3, float32) {
	q := m.quaternion()
	if q.w < 0 {
		q = q.scale(-1)
	}
	length := q.v.Magnitude()
	if length == 0 {
		return XAxis, 0
	}
	return q.v.Unit(), 2 * atan2(length, q.w)
}

// MatrixBetween returns the shortest rotation that turns from into the direction of to.
func MatrixBetween(from, to Vector3) Matrix3 {
	from, to = from.Unit(), to.Unit()
	return MatrixFromAxisAngle(perpendicular(from, to), from.Angle(to, Vector3{}))
}

// parallelSine is the sine of the angle below which a cross product is rounding noise.
const parallelSine = 1e-6

// perpendicular returns a unit vector square to the unit vector v, and to w. If
// those are parallel, an axis is used instead of w.
func perpendicular(v, w Vector3) Vector3 {
	var normal Vector3
	for _, other := range [...]Vector3{w, XAxis, YAxis} {
		normal = v.Cross(other)
		if normal.Magnitude() > mul(parallelSine, other.Magnitude()) {
			break
		}
	}
	return normal.Unit()
}
