"""The candidates that a method may rank, with each member's aliases folded into it."""

import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.project import tables

POOL = pa.schema([*tables.CANDIDATES, ("spellings", tables.NAMES), ("is_training_member", pa.bool_())])


def folded_pool(entities: pa.Table, candidates: pa.Table | None) -> pa.Table:
    """In name order, so that no position marks a member. A member of two classes stands once."""
    members = {
        row["name"]: row
        | {"spellings": row["candidate_names"], "is_training_member": row["side"] == tables.TRAINING_SIDE}
        for row in entities.drop_columns("values").to_pylist()
    }
    parts = [pa.Table.from_pylist(list(members.values()), POOL)]
    if candidates is not None:
        taken = [*pc.list_flatten(entities["candidate_names"]).to_pylist(), *members]
        others = candidates.filter(pc.invert(pc.is_in(candidates["name"], pa.array(taken, pa.string()))))
        names = others["name"].combine_chunks()
        spellings = pa.ListArray.from_arrays(pa.array(range(len(names) + 1), pa.int32()), names)
        parts.append(
            pa.table([names, others["frequency"], spellings, pa.repeat(False, len(names))], schema=POOL)
        )
    return pa.concat_tables(parts).sort_by("name").combine_chunks()
