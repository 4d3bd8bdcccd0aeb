"""The stages of dvc.yaml: parameters and paths in, files out."""
