# yoyodyne's own configuration, for yoyodyne.toml: a pointer-generator LSTM, which can copy from the lemma.
model:
  class_path: yoyodyne.models.PointerGeneratorLSTMModel
  init_args:
    embedding_size: 64
    decoder_hidden_size: 128
    decoder_dropout: 0.2
    source_encoder:
      class_path: yoyodyne.models.modules.LSTMEncoder
      init_args: {embedding_size: 64, hidden_size: 64, dropout: 0.2}
    features_encoder:
      class_path: yoyodyne.models.modules.LinearEncoder
      init_args: {embedding_size: 64, output_size: 128}
    optimizer:
      class_path: torch.optim.Adam
      init_args: {lr: 0.003}
data:
  batch_size: 32
checkpoint:
  filename: best
  monitor: val_accuracy
  mode: max
trainer:
  devices: 1
  gradient_clip_val: 1
  enable_progress_bar: false
  logger:
    class_path: lightning.pytorch.loggers.CSVLogger
