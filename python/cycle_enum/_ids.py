"""Ids, between Python's objects and the names that the library knows vertices by."""

from collections.abc import Hashable, Iterable
from typing import Any

from ._columns import exact_column, plain, typed_column, with_kinds
from ._objects import to_objects
from ._runtime import native


class Labels:
    """Ids that no Arrow type holds, such as networkx's tuples. Their names are their `repr`."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._labels: dict[str, Hashable] = {}

    def name_of(self, label: Hashable) -> str:
        name = self._names.get(label)
        if name is None:
            name = repr(label)
            # Objects that differ may be written alike.
            while self._labels.setdefault(name, label) is not label:
                name += f" #{len(self._labels)}"
            self._names[label] = name
        return name

    def label_of(self, name: str) -> Hashable:
        return self._labels[name]


class Ids:
    """The way of one graph's ids. Its first rows decide whether they need labels."""

    def __init__(self, may_label: bool = True) -> None:
        self.labels: Labels | None = None
        self.may_label = may_label

    def columns(self, named_values: Iterable[tuple[str, Any]]) -> list[native.Column]:
        """Columns whose ids are compared with each other."""
        typed = [(name, typed_column(name, values)) for name, values in named_values]
        exact = None if self.labels else self._exact_columns(typed)
        if exact is None and not self.labels and not self.may_label:
            raise ValueError("these ids must all be integers, all text or all bytes")
        self.may_label = self.may_label and not any(len(values) for _, values in typed)
        if exact is not None:
            return exact
        labels = self.labels = self.labels or Labels()
        columns = []
        for name, values in typed:
            objects = map(plain, values) if isinstance(values, list) else to_objects(values)
            names = [label if label is None else labels.name_of(label) for label in objects]
            columns.append(native.column_of_list(name, "U", names))
        return columns

    @staticmethod
    def _exact_columns(typed: list[tuple[str, Any]]) -> list[native.Column] | None:
        columns = []
        all_kinds: set[type] = set()
        for name, values in typed:
            if isinstance(values, list):
                values, kinds = with_kinds(values)
                all_kinds |= kinds
                values = exact_column(name, values, kinds)
            if values is None or len(all_kinds) > 1:
                return None
            columns.append(values)
        return columns

    def names(self, ids: Any, parts: int) -> list[str]:
        """Of one id, or of a collection. A tuple is one id where ids can be tuples."""
        is_one = isinstance(ids, str | bytes) or not isinstance(ids, Iterable)
        if isinstance(ids, tuple | frozenset) and (self.labels or parts > 1):
            is_one = True
        return [self._name(plain(one)) for one in ([ids] if is_one else _listed(ids))]

    def _name(self, one: Any) -> str:
        if self.labels:
            return self.labels.name_of(one)
        if isinstance(one, tuple):
            return native.joined_id([self._name(plain(part)) for part in one])
        if isinstance(one, float) and one.is_integer():
            return str(int(one))
        return one.hex() if isinstance(one, bytes) else str(one)


def _listed(ids: Any) -> list[Any]:
    column = typed_column("ids", ids)
    return column if isinstance(column, list) else to_objects(column)
