"""A project folder as typed objects: ned.toml, schemas, paths and table layouts."""
