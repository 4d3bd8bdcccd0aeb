# The defaults of params.yaml: useful models on two CPU cores.
{}
