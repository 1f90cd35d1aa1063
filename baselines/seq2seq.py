"""A Hugging Face encoder-decoder, fine-tuned to write forms. byt5.toml runs it."""

import copy
import math

import pandas as pd
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, get_linear_schedule_with_warmup, set_seed


class Seq2Seq:
    """Reads `walk V;PST` and writes `walked`. ByT5 reads bytes, so it can spell any language."""

    def __init__(
        self,
        model: str = "google/byt5-base",
        steps: int = 3000,
        batch_size: int = 32,
        learning_rate: float = 3e-4,
        evaluations: int = 10,
    ):
        self.name, self.steps, self.batch_size = model, steps, batch_size
        self.learning_rate, self.evaluations = learning_rate, evaluations
        self.device = "cuda" if torch.cuda.is_available() else "cpu"  # a run shows each job its own GPU

    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        """Keep the weights that do best on dev, or without dev the last ones."""
        set_seed(seed)
        self.tokenizer = AutoTokenizer.from_pretrained(self.name)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(self.name, dtype=torch.float32).to(self.device)
        self._check_spelling(train["form"].tolist())
        self.longest_form = max(map(len, self.tokenizer(text_target=train["form"].tolist()).input_ids))
        optimizer = torch.optim.AdamW(self.model.parameters(), self.learning_rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, self.steps // 20, self.steps)
        best_accuracy, best_weights = 0.0, None
        for step in range(1, self.steps + 1):
            self.model.train()
            loss = self._loss(train.iloc[torch.randint(len(train), (self.batch_size,)).numpy()])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            if len(dev) and (step % math.ceil(self.steps / self.evaluations) == 0 or step == self.steps):
                accuracy = (dev["form"] == self.predict(dev)).mean()
                print(f"step {step}: loss {loss.item():.3f}, dev accuracy {accuracy:.2%}")
                if accuracy >= best_accuracy:
                    best_accuracy, best_weights = accuracy, copy.deepcopy(self.model.state_dict())
        if best_weights is not None:
            self.model.load_state_dict(best_weights)

    def predict(self, rows: pd.DataFrame) -> list[str]:
        self.model.eval()
        forms = []
        for start in range(0, len(rows), 4 * self.batch_size):
            inputs = self._inputs(rows.iloc[start : start + 4 * self.batch_size])
            room = self.longest_form + inputs["input_ids"].shape[1]
            forms += self._decode(self.model.generate(**inputs, max_new_tokens=room, do_sample=False))
        return [" ".join(form.split()) for form in forms]  # a model may write a tab or a line break

    def _inputs(self, rows: pd.DataFrame) -> dict[str, torch.Tensor]:
        parts = [rows[column] for column in ("language", "lemma", "tags") if column in rows]
        texts = [" ".join(cells) for cells in zip(*parts, strict=True)]
        encoded = self.tokenizer(texts, padding=True, return_token_type_ids=False, return_tensors="pt")
        return encoded.to(self.device)

    def _loss(self, rows: pd.DataFrame) -> torch.Tensor:
        forms = self.tokenizer(text_target=rows["form"].tolist(), padding=True, return_tensors="pt")
        labels = forms.input_ids.masked_fill(forms.attention_mask == 0, -100)  # padding has no loss
        return self.model(**self._inputs(rows), labels=labels.to(self.device)).loss

    def _decode(self, pieces: torch.Tensor | list[list[int]]) -> list[str]:
        return self.tokenizer.batch_decode(
            pieces, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )

    def _check_spelling(self, forms: list[str]) -> None:
        """A subword vocabulary that lacks the language's letters would score low, and not say why."""
        spelt = self._decode(self.tokenizer(text_target=forms).input_ids)
        lost = [form for form, again in zip(forms, spelt, strict=True) if form != again]
        if len(lost) > 0.05 * len(forms):
            raise ValueError(f"{self.name} cannot spell {len(lost)} forms, such as {lost[0]!r}. Choose ByT5")
        if lost:
            print(f"{self.name} cannot spell {len(lost)} forms, such as {lost[0]!r}")
