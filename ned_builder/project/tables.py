"""The columns of the Parquet tables through which the stages talk."""

import pyarrow as pa

LINK = pa.struct([("start", pa.int32()), ("end", pa.int32()), ("target", pa.string())])
VALUE = pa.struct([("attribute", pa.string()), ("value", pa.string())])
NAMES = pa.list_(pa.string())

# corpus/documents/ and corpus/sentences/. `source` is the position among the dataset's sources.
DOCUMENTS = pa.schema([("doc_id", pa.int64()), ("title", pa.string()), ("source", pa.int32())])
SENTENCES = pa.schema(
    [
        ("sentence_id", pa.int64()),
        ("doc_id", pa.int64()),
        ("text", pa.string()),
        ("links", pa.list_(LINK)),
        ("damaged", pa.bool_()),
    ]
)
# corpus/redirects/ and corpus/pages/: what class import needs of a wiki, so that it never rereads the dump.
REDIRECTS = pa.schema([("title", pa.string()), ("target", pa.string()), ("to_section", pa.bool_())])
PAGES = pa.schema(
    [
        ("title", pa.string()),
        ("categories", NAMES),
        ("infoboxes", pa.list_(pa.struct([("type", pa.string()), ("wikitext", pa.string())]))),
        ("list_wikitext", pa.string()),
    ]
)

# mentions/ has one file for each file of corpus/sentences/, under the same name.
MENTIONS = pa.schema(
    [("sentence_id", pa.int64()), ("start", pa.int32()), ("end", pa.int32()), ("name", pa.string())]
)
CANDIDATES = pa.schema([("name", pa.string()), ("frequency", pa.int64())])

# samples/entities.parquet: the members that are in the dataset. `candidate_names` are the candidates folded
# into one. An attribute has a row in `values` for each value, one row "n/a", or none when it is unknown.
ENTITIES = pa.schema(
    [
        ("name", pa.string()),
        ("coarse_class", pa.string()),
        ("side", pa.string()),
        ("frequency", pa.int64()),
        ("aliases", NAMES),
        ("candidate_names", NAMES),
        ("values", pa.list_(pa.struct([*VALUE, ("provenance", pa.string())]))),
    ]
)
TRAINING_SIDE, HELD_OUT_SIDE = "train", "held_out"

# samples/<protocol>/<split>.parquet
PROTOCOLS = ("strict", "paper")
SPLITS = ("train", "validation", "test")
SAMPLES = pa.schema(
    [
        ("sample_id", pa.string()),
        ("class_id", pa.string()),
        ("coarse_class", pa.string()),
        ("description", pa.string()),
        ("positive_attributes", pa.list_(VALUE)),
        ("negative_attributes", pa.list_(VALUE)),
        ("positive_seeds", NAMES),
        ("negative_seeds", NAMES),
        ("positives", NAMES),
        ("negatives", NAMES),
        ("unjudged", NAMES),
        ("ambiguous", pa.bool_()),
    ]
)
