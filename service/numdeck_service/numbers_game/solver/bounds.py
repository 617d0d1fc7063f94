"""The largest input that the kernel is sized for. The proofs in docs/solver.md rest on these."""

MAX_NUMBERS = 8
MAX_NUMBER = 10_000
MAX_NUMBERS_WITH_FRACTIONS = 5
MAX_NUMBER_WITH_FRACTIONS = 1_000
MAX_TARGET = 1_000_000

# Adding everything up is legal under all rules, so any numbers make some value up to this.
MAX_SUM = MAX_NUMBERS * MAX_NUMBER
# That sum is nearer to any target than a value past this.
MAX_ANSWER = 2 * MAX_TARGET
# No step on the way to an answer is this large, and two such still add up within 64 bits.
BEYOND_REACH = 4 * 10**18
