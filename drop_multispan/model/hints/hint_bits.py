"""The table of hints. A trained model's weights follow the order of the bits, so it may grow only at its end."""

from enum import IntFlag, auto


class Hint(IntFlag):
    """What the rules can say about a word."""

    # The word itself.
    CAPITAL = auto()  # starts with a capital letter
    NUMBER = auto()  # stands for a number
    PERCENT = auto()  # a percentage
    YEAR = auto()  # a year
    DAY = auto()  # a day of a month
    MONEY = auto()  # a sum of money
    SCORE = auto()  # one side of a game's score
    ORDINAL = auto()  # "3rd"
    AT_LEAST_10 = auto()  # a number of that size or more, as are the next three
    AT_LEAST_100 = auto()
    AT_LEAST_1000 = auto()
    AT_LEAST_100000 = auto()

    # What the question and the passage have in common.
    UNIT_ASKED = auto()  # a number whose unit the question names
    SHARED = auto()  # its stem is in both
    RARE = auto()  # shared, and seldom in the passage
    SHARED_PAIR = auto()  # one of two neighbours that are neighbours in the question too
    LEFT_SIDE = auto()  # in the question, it stands before the pivot: the "or" or "than" between two things compared
    RIGHT_SIDE = auto()  # in the question, it stands after the pivot
    BEST_SENTENCE = auto()  # in the sentence that shares most with the question
    GOOD_SENTENCE = auto()  # in a sentence that shares nearly as much
    BEST_CLAUSE = auto()  # in the clause that shares most

    # A number's rank among all of its measure. The words that a number describes have its bits, down to FAILS.
    ALL_LARGEST = auto()
    ALL_SECOND_LARGEST = auto()
    ALL_SMALLEST = auto()
    ALL_SECOND_SMALLEST = auto()
    ALL_FIRST = auto()  # in the order of the text
    ALL_LAST = auto()

    # Its rank among those that are ALIKE.
    ALIKE_LARGEST = auto()
    ALIKE_SECOND_LARGEST = auto()
    ALIKE_SMALLEST = auto()
    ALIKE_SECOND_SMALLEST = auto()
    ALIKE_FIRST = auto()
    ALIKE_LAST = auto()

    # Its rank among those in FOCUS.
    FOCUS_LARGEST = auto()
    FOCUS_SECOND_LARGEST = auto()
    FOCUS_SMALLEST = auto()
    FOCUS_SECOND_SMALLEST = auto()
    FOCUS_FIRST = auto()
    FOCUS_LAST = auto()

    ALIKE = auto()  # of its measure, it is followed by most of the question's words: "32-yard field goal"
    FOCUS = auto()  # of those, its sentence has most of the question's words: "Orr made a 32-yard field goal"

    # An amount against the question's last number.
    ABOVE = auto()  # it is larger
    BELOW = auto()  # it is smaller
    MEETS = auto()  # it meets the question's condition: "over 30 yards"
    FAILS = auto()  # it does not

    # The two options of "..., A or B?", in the question and in the passage.
    OPTION = auto()  # a word of either
    MORE = auto()  # this option has the larger amount
    LESS = auto()  # it has the smaller
    EARLIER = auto()  # it has the earlier date
    LATER = auto()  # it has the later
    AHEAD = auto()  # the passage mentions it first
    FAVOURED = auto()  # by the rules, it is the answer
    UNFAVOURED = auto()  # by the rules, the other is


NO_HINT = Hint(0)
# Those that a passage has whatever the question: the word's own, and a number's rank among all.
OWN_HINTS = Hint(sum(hint for hint in Hint if hint < Hint.UNIT_ASKED or Hint.ALL_LARGEST <= hint <= Hint.ALL_LAST))
