"""The largest input that the kernel is sized for. The proofs in docs/solver.md rest on these."""

MAX_NUMBERS = 8
MAX_NUMBER = 10_000
MAX_NUMBERS_WITH_FRACTIONS = 6
MAX_TARGET = 1_000_000

# Any numbers make some value up to this, if they may be added, or some may be left out.
MAX_SUM = MAX_NUMBERS * MAX_NUMBER
# Any lower value is nearer to every target than one past this.
MAX_ANSWER = 2 * MAX_TARGET
# Where there is none, up to seven numbers are searched as far as the API's integers go.
MAX_FAR_ANSWER = 2**31 - 1
# No step on the way to an answer is this large. Two that come near it would need ten cards.
BEYOND_REACH = 5 * 10**18
