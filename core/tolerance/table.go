package tolerance

// The habits. After a change, "go test ./core/tolerance -update" rewrites their list in the manual.
var (
	DatarepCase = habit(everywhere,
		`A predefined data representation is named in capitals, as "NATIVE"`, "It is that representation")

	FreeMemOfMalloc = habit(OpenMPI, "MPI_Free_mem is given memory from malloc", "It is freed")
	FreeOfAllocMem  = habit(everywhere, "Memory from MPI_Alloc_mem is given to free",
		"It is freed. The warning comes when MPI_Alloc_mem gets that address again.")
)
