"""The total weight of all the expressions that make a value, from which its effort follows.

Every expression counts. Small subsets have tables, worked forward. A larger one is worked backward
from its value, through each possible last step.
"""

from .compiling import compiled, recursive
from .effort import FINE_NUMBERS, step_weight
from .hand import SortedHand, everything
from .ratio_tables import (
    COARSE,
    MOST_TARGETS,
    RatioTables,
    add_entry,
    build_table,
    effort_of,
    entries_of,
    fill_table,
    is_step,
    look_up,
    may_reach,
    open_table,
    sought_values,
)
from .ratios import Ratio, whole
from .records import Array
from .subsets import PARTS, SIZE, splits

# From so many targets on, it is quicker to work all six numbers forward.
_MANY_TARGETS = 40


@compiled
def build_for_targets(tables: RatioTables, hand: SortedHand, targets: Array[int]) -> None:
    """Give five and six numbers tables too, where that pays."""
    if hand.count != FINE_NUMBERS or not _MANY_TARGETS <= len(targets) <= MOST_TARGETS:
        return
    six = everything(hand)
    for index in range(FINE_NUMBERS):
        build_table(tables, hand, six ^ 1 << index)
    table = open_table(tables, six)
    for index in range(len(targets)):
        add_entry(tables, table, whole(targets[index]), 0)
    fill_table(tables, hand, six)
    tables.table_numbers = FINE_NUMBERS


@recursive
def weigh(
    tables: RatioTables, hand: SortedHand, subset: int, value: Ratio, first: int, end: int
) -> int:
    """The weight of a value's expressions whose last step is at one of these splits of a subset."""
    total, rules = 0, hand.rules
    for split in range(first, end):
        part = PARTS[split]
        rest = subset ^ part
        entries = entries_of(tables, part)
        tables.work += len(entries)
        for entry in entries:
            known = entry.numerator, entry.denominator
            for operation, sought in enumerate(sought_values(rules, rest, known, value)):
                if not (
                    may_reach(tables, rest, sought)
                    and is_step(rules, operation, part, known, sought)
                ):
                    continue
                if SIZE[rest] <= tables.table_numbers:
                    weight = look_up(tables, rest, sought)
                else:
                    inner_first, inner_end = splits(rest)
                    weight = weigh(tables, hand, rest, sought, inner_first, inner_end)
                if weight:
                    effort = effort_of(operation, known, sought, value)
                    total += entry.weight * weight * step_weight(effort, tables.weighing == COARSE)
    return total
