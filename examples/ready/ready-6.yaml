# Every head, the written questions and all the training files. A weight is how often a file's questions are seen.
#
#   drop-multispan written . --tables open_tables.jsonl.gz --passages drop_train_2.json.gz squad_train.json.gz \
#       boolq_train.jsonl.gz natural_questions_train.jsonl.gz cuad_train.jsonl.gz
#   python examples/ready/join_programs.py wikitables_train.jsonl.gz wikitables_programs.jsonl.gz wikitables_sql.jsonl
model_name_or_path: ready
heads: [passage_span, question_span, count, multi_span, operation, date, yes_no, no_answer, statement, query]
whole_lists: true
split_lists: true
count_items: true
max_train_windows: 1
hidden_dropout: 0.1
train_file:
  - written_train.jsonl:3
  - written_passages.jsonl:3
  - written_sheets.jsonl:3
  - drop_train_2.json.gz:4
  - squad_train.json.gz:2.5
  - natural_questions_train.jsonl.gz:3
  - boolq_train.jsonl.gz:3
  - condaqa_train.jsonl.gz:0.7
  - cuad_train.jsonl.gz:1
  - covidqa_train.jsonl.gz:1
  - fairytaleqa_train.jsonl.gz:0.7
  - quoref_train.jsonl.gz:3
  - hotpotqa_train.jsonl.gz:3
  - ropes_train.jsonl.gz:0.3
  - iirc_train.json.gz:3
  - svamp_train.jsonl.gz:2
  - gsm8k_train.jsonl.gz:0.5
  - tatqa_train.json.gz:6
  - tatqa_tables_train.jsonl.gz:2.5
  - tatqa_programs_train.json.gz:4
  - finqa_train.json.gz:3
  - finqa_more_train.jsonl.gz:3
  - wikisql_train.jsonl.gz:1
  - wikitables_sql.jsonl:2.5
  - squall_train.jsonl.gz:1.5
  - spider_train.jsonl.gz:3
  - hctqa_train.jsonl.gz:0.4
mix_questions: 80000
written_share: 0
wrong_passage_share: 0.06
validation_share: 0.04
fit_scores: false
do_train: true
seed: 6
num_train_epochs: 1
per_device_train_batch_size: 96
lora_rank: 128
lora_alpha: 64
learning_rate: 6.0e-4
head_learning_rate: 5.0e-4
warmup_steps: 0.04
lr_scheduler_type: linear
