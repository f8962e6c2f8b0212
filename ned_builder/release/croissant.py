"""Croissant 1.1 metadata for a release."""

from typing import Any

import pyarrow as pa

from ned_builder.release import layout
from ned_builder.release.licences import open_licence, release_licences
from ned_builder.release.manifest import Manifest

DESCRIPTION = (
    "Negative-aware entity set expansion: a query gives liked and disliked seed entities, "
    "and its answer is the rest of the class that they describe."
)
_PLAIN_TERMS = (
    "arrayShape citeAs column extract field fileObject fileProperty fileSet format includes isArray "
    "isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform containedIn equivalentProperty"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
} | {term: f"cr:{term}" for term in _PLAIN_TERMS.split()}
_DATA_TYPES = {
    pa.string(): "sc:Text",
    pa.int32(): "cr:Int32",
    pa.int64(): "cr:Int64",
    pa.bool_(): "sc:Boolean",
}


def croissant(manifest: Manifest) -> dict[str, Any]:
    declared = manifest.parameters["release"]
    licences = [known.url if (known := open_licence(name)) else name for name in release_licences(manifest)]
    described = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": f"NED-{manifest.dataset}",
        "description": DESCRIPTION,
        "version": f"{layout.FORMAT_VERSION}.0.0+{manifest.hash}",
        "keywords": ["entity set expansion", "negative seeds", "ranking"],
        "license": list(dict.fromkeys(licences)),
        "url": declared["url"],
        "creator": declared["creator"] and {"@type": "sc:Organization", "name": declared["creator"]},
        "datePublished": declared["published"],
    }
    return {key: value for key, value in described.items() if value} | data_description(manifest)


def data_description(manifest: Manifest) -> dict[str, Any]:
    names = [name for name in layout.SCHEMAS if name in manifest.files]
    distribution = [
        {
            "@type": "cr:FileObject",
            "@id": name,
            "name": name,
            "contentUrl": name,
            "contentSize": f"{manifest.files[name].bytes} B",
            # The registered type, application/vnd.apache.parquet, is one that mlcroissant cannot read.
            "encodingFormat": "application/x-parquet",
            "sha256": manifest.files[name].sha256,
        }
        for name in names
    ]
    return {"distribution": distribution, "recordSet": [_record_set(name) for name in names]}


def _record_set(file: str) -> dict[str, Any]:
    name = file.removeprefix("samples/").removesuffix(".parquet").replace("/", "_")
    fields = [_field(f"{name}/{field.name}", field, file, field.name) for field in layout.SCHEMAS[file]]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "field": fields}


def _field(identifier: str, field: pa.Field, file: str, column: str) -> dict[str, Any]:
    described: dict[str, Any] = {"@type": "cr:Field", "@id": identifier, "name": field.name}
    kind = field.type
    if pa.types.is_list(kind):
        described |= {"isArray": True, "arrayShape": "-1"}
        kind = kind.value_type
    if pa.types.is_struct(kind):
        return described | {
            "subField": [_field(f"{identifier}/{part.name}", part, file, column) for part in kind]
        }
    source: dict[str, Any] = {"fileObject": {"@id": file}, "extract": {"column": column}}
    if field.name != column:
        source["transform"] = {"jsonPath": field.name}
    return described | {"dataType": _DATA_TYPES[kind], "source": source}
