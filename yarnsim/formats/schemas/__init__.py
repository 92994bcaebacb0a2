"""JSON Schemas of the YAML files, with which editors complete and check them."""
