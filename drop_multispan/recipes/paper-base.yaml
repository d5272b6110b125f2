# The paper's base model (section 5). AdamW at a constant rate is the nearest to its BertAdam.
model_name_or_path: google-bert/bert-base-uncased
heads: [passage_span, question_span, count, arithmetic, multi_span]
answer_selection: head
ner_cleaning: true
long_passages: truncate
tag_loss: beam
tag_decoding: beam
precision: float32
num_train_epochs: 20
per_device_train_batch_size: 12
train_sampling_strategy: random
learning_rate: 1.0e-5
lr_scheduler_type: constant
warmup_steps: 0
eval_strategy: epoch
save_strategy: epoch
load_best_model_at_end: true
