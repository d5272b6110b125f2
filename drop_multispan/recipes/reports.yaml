# Reports: tables, signed changes, calculations of several steps, scales, and yes or no.
extends: little-data
heads: [passage_span, question_span, count, arithmetic, multi_span, operation, date, yes_no]
table_features: true
scales: true
magnitudes: true
max_answer_length: 100
operations:
  [days_between, months_between, calendar_months_between, years_between, mean, product, ratio, percent_of,
   percent_change, number, difference, sum, complement, change, total, signed_percent_change, rate_of, line_sum,
   line_mean, sum_ratio, sum_percent, change_of_mean, difference_of_means, difference_of_ratios,
   difference_of_percents]
