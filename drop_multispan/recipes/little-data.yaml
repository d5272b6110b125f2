# What helps when there are a few thousand labelled questions or fewer.
extends: extended
hints: true
count_mentions: true
answer_selection: head
tag_lists_only: true
tag_decoding: list
operations:
  [days_between, months_between, calendar_months_between, years_between, mean, product, ratio, percent_of,
   percent_change, number, difference, sum, complement]
head_learning_rate: 1.0e-3
