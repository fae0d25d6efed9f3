/* Takes Go's constructor out of the list that the loader runs, for start.c to call. */
SECTIONS
{
    .gompi_runtime : {
        HIDDEN(gompi_runtime_constructor = .);
        KEEP(*/go.o(.init_array))
        ASSERT(. == gompi_runtime_constructor + 8, "Go's object file does not have exactly one constructor");
    }
    /* This names Go's script for gdb by a path that does not exist, of which gdb would warn. */
    /DISCARD/ : { *(.debug_gdb_scripts) }
}
INSERT BEFORE .dynamic;
