# shellcheck shell=bash
# OpenFOAM follows the flow in its shipped lid-driven cavity.

openfoam() {
    export WM_PROJECT_DIR=/usr/share/openfoam
    rm -rf processor*
    cp -r /usr/share/doc/openfoam-examples/examples/incompressible/icoFoam/cavity/cavity/* .
    sed -i 's/^endTime .*/endTime 0.05;/' system/controlDict
    echo "FoamFile { version 2.0; format ascii; class dictionary; object decomposeParDict; }
        numberOfSubdomains $1; method simple; simpleCoeffs { n ($(($1 / 2)) 2 1); delta 0.001; }" >system/decomposeParDict
    blockMesh
    decomposePar
    same_on_both 1e-4 0 openfoam_courant_numbers "$1"
}

openfoam_courant_numbers() {
    "$1" "$2" icoFoam -parallel
    expect 10 '^Courant Number'
    grep '^Courant Number' output
}
