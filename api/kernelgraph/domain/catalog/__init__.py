"""What is shown of runs and their manifests: names, figures, citations and comparisons."""
