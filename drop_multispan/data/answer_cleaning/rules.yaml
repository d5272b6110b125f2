# What each span of a list answer should hold, by the form of the question (section 4.2).
#
# question: a regular expression, searched for in the question without regard to case. The first rule that fits applies.
# expects:  entity types, of which a span must hold one; `none`, for a span that must hold no name; or `any`.
#
# To add rules, give a file of this form as --ner_rules. Its rules are tried before these.

- name: who scored
  question: ^who (scored|caught|kicked)\b
  expects: [PER]

- name: which players
  question: ^(which|what) players\b
  expects: [PER]

- name: which teams
  question: ^which teams?\b
  expects: [ORG, LOC, MISC]

- name: how long
  question: ^how (long|many yards)\b
  expects: none

- name: longest or shortest
  question: ^what (are|were) the (\w+ ){0,2}(longest|shortest)\b
  expects: none
