# The paper's large model, on BERT with whole-word masking (section 5).
extends: paper-base
model_name_or_path: google-bert/bert-large-uncased-whole-word-masking
num_train_epochs: 5
per_device_train_batch_size: 3
learning_rate: 5.0e-6
