# The paper's five heads, at a size that two cores can train.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
heads: [passage_span, question_span, count, arithmetic, multi_span]
answer_selection: head
attention_dropout: 0
precision: float32
num_train_epochs: 2
per_device_train_batch_size: 12
train_sampling_strategy: group_by_length
learning_rate: 1.0e-4
warmup_steps: 0.1
lr_scheduler_type: linear
save_steps: 100
