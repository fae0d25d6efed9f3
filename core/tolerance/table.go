package tolerance

// The habits. After a change, "go test ./core/tolerance -update" rewrites their list in the manual.
var (
	DatarepCase = habit(everywhere,
		`A predefined data representation is named in capitals, as "NATIVE"`, "It is that representation")
)
