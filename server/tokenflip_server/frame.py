"""What all of the protocol's frames have in common."""

from typing import Annotated, dataclass_transform

from msgspec import Meta, Struct

RequestId = Annotated[str, Meta(min_length=1, max_length=128)]


@dataclass_transform(frozen_default=True)
class Frame(Struct, frozen=True, forbid_unknown_fields=True, tag_field="type", gc=False):
    pass
