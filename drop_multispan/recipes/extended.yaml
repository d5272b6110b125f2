# What the paper's heads cannot express: longer sums, larger counts, dates, means and ratios.
heads: [passage_span, question_span, count, arithmetic, multi_span, operation, date]
max_terms: 5
max_count: 20
question_numbers: true
year_ranges: true
