"""Writes ../fixtures: tiny random checkpoints, and what PyTorch computes from them."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import peft
import tokenizers
import torch
import transformers
from safetensors.torch import save_file

FIXTURES = Path(__file__).parent.parent / "fixtures"
TEMPERATURE = 0.7
ENTROPY_WEIGHT = 0.3

# The prompts share a prefix, and the groups are scattered and uneven in size and length.
PREFIX = [9, 30, 12, 41, 7]
ROWS = [
    {"prompt": [*PREFIX, 20, 21, 22], "response": [5, 33, 8, 50, 2]},
    {"prompt": [*PREFIX, 44], "response": [17, 2]},
    {"prompt": [*PREFIX, 20, 21, 22], "response": [2]},
    {"prompt": [*PREFIX, 60, 9, 9, 13, 35, 6], "response": [9, 9, 28, 0, 61, 14, 3]},
    {"prompt": [*PREFIX, 20, 21, 22], "response": [5, 40, 40]},
    {"prompt": [*PREFIX, 44], "response": [67, 11, 25, 19]},
]

TEXTS = ["the cat sat on the mat.", "Is 12 + 30 = 42?\n  yes , it is .", "café ☕"]
CHAT = [
    {"role": "system", "content": "the mat"},
    {"role": "user", "content": "a cat?"},
    {"role": "assistant", "content": "yes"},
    {"role": "user", "content": "is it?"},
]
CHAT_TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}\n"
    "{{ message.role }}\n{{ message.content | trim }}<|turn|>{% endfor %}\n"
    "{% if add_generation_prompt %}assistant\n{% endif %}"
)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    config: transformers.PretrainedConfig
    dtype: torch.dtype
    lora: peft.LoraConfig
    shard_size: str = "1GB"


def checkpoints() -> list[Checkpoint]:
    common: dict[str, Any] = {"vocab_size": 68, "bos_token_id": 1, "eos_token_id": 2}
    rotary: dict[str, Any] = {
        **common,
        "hidden_size": 16,
        "intermediate_size": 24,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": 64,
    }
    llama3_rope = {
        "rope_type": "llama3",
        "rope_theta": 100.0,
        "factor": 4.0,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
        "original_max_position_embeddings": 32,
    }

    def lora(targets: str | list[str] = "all-linear", **options: bool) -> peft.LoraConfig:
        return peft.LoraConfig(
            task_type="CAUSAL_LM", r=2, lora_alpha=3, target_modules=targets, **options
        )

    return [
        Checkpoint(
            "gpt2",
            transformers.GPT2Config(**common, n_embd=16, n_layer=2, n_head=2, n_positions=64),
            torch.float32,
            lora(fan_in_fan_out=True),
        ),
        Checkpoint(
            "llama",
            transformers.LlamaConfig(**rotary, tie_word_embeddings=True, rms_norm_eps=1e-2),
            torch.bfloat16,
            lora(),
            shard_size="6KB",
        ),
        Checkpoint(
            "llama3",
            transformers.LlamaConfig(
                **rotary,
                head_dim=8,
                attention_bias=True,
                mlp_bias=True,
                rope_parameters=llama3_rope,
            ),
            torch.bfloat16,
            lora(["q_proj", "v_proj", "up_proj"]),
        ),
        Checkpoint(
            "qwen2",
            transformers.Qwen2Config(
                **rotary, rope_parameters={"rope_type": "default", "rope_theta": 50.0}
            ),
            torch.float16,
            lora(),
        ),
        Checkpoint(
            "qwen3",
            transformers.Qwen3Config(**rotary, head_dim=6, tie_word_embeddings=True),
            torch.float32,
            lora(),
        ),
    ]


def make_tokenizer() -> transformers.PreTrainedTokenizerFast:
    """A byte-level BPE that adds a start token, which its chat template writes too."""
    bpe = tokenizers.Tokenizer(tokenizers.models.BPE())
    bpe.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    bpe.decoder = tokenizers.decoders.ByteLevel()
    bpe.train_from_iterator(
        [*TEXTS, *(text for message in CHAT for text in message.values())],
        tokenizers.trainers.BpeTrainer(
            vocab_size=64, special_tokens=["<|turn|>", "<s>", "</s>"], show_progress=False
        ),
    )
    bpe.post_processor = tokenizers.processors.TemplateProcessing(
        single="<s> $A", special_tokens=[("<s>", 1)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=bpe, bos_token="<s>", eos_token="</s>"
    )


def randomise(model: torch.nn.Module) -> None:
    """Fresh norms, biases and LoRA matrices are ones and zeros, which would hide mistakes."""
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                is_gain = weight.ndim == 1 and name.endswith("weight")
                weight.normal_(1.0 if is_gain else 0.0, 0.3)


def record(model: torch.nn.Module, label: str) -> dict[str, torch.Tensor]:
    """Scores each row alone, and differentiates Σ cos(i)·(logp_i + ENTROPY_WEIGHT·H_i)."""
    model.eval()
    logits = torch.cat(
        [
            model(torch.tensor([row["prompt"] + row["response"]])).logits[
                0, len(row["prompt"]) - 1 : -1
            ]
            for row in ROWS
        ]
    )
    distribution = torch.distributions.Categorical(logits=logits / TEMPERATURE)
    log_probs = distribution.log_prob(torch.tensor([t for row in ROWS for t in row["response"]]))
    entropies = distribution.entropy()
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    weights = list(trained.values())

    likelihood = torch.autograd.grad(-log_probs.mean(), weights, retain_graph=True)
    objective = torch.arange(len(log_probs)).cos() @ (log_probs + ENTROPY_WEIGHT * entropies)
    gradients = torch.autograd.grad(objective, weights)
    values = {
        "logits": logits,
        "logProbs": log_probs,
        "entropies": entropies,
        "likelihoodGradNorm": torch.cat([g.flatten() for g in likelihood]).norm(),
        **{
            f"gradient.{name.replace('.default', '')}": gradient
            for name, gradient in zip(trained, gradients, strict=True)
        },
    }
    return {f"{label}.{name}": value.detach().contiguous() for name, value in values.items()}


def write_checkpoint(checkpoint: Checkpoint) -> None:
    torch.manual_seed(0)
    folder = FIXTURES / checkpoint.name
    shutil.rmtree(folder, ignore_errors=True)
    model = transformers.AutoModelForCausalLM.from_config(checkpoint.config)
    randomise(model)
    model.to(checkpoint.dtype).save_pretrained(folder, max_shard_size=checkpoint.shard_size)
    tokenizer = make_tokenizer()
    if checkpoint.name != "gpt2":
        tokenizer.chat_template = CHAT_TEMPLATE
    tokenizer.save_pretrained(folder)

    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    expected = record(model, "full")
    adapted = peft.get_peft_model(model, checkpoint.lora)
    randomise(adapted)
    expected |= record(adapted, "lora")
    adapted.peft_config["default"].base_model_name_or_path = f"tiny/{checkpoint.name}"
    adapted.save_pretrained(folder / "adapter", save_embedding_layers=False)
    (folder / "adapter" / "README.md").unlink()
    save_file(expected, folder / "expected.safetensors")


def tokenizer_cases() -> dict[str, Any]:
    tokenizer = make_tokenizer()

    def chat(messages: list[dict[str, str]]) -> list[int]:
        encoded = tokenizer.apply_chat_template(
            messages, chat_template=CHAT_TEMPLATE, add_generation_prompt=True, return_dict=True
        )
        return list(encoded["input_ids"])

    return {
        "texts": [
            {
                "text": text,
                "plain": tokenizer.encode(text),
                "asMessage": chat([{"role": "user", "content": text}]),
            }
            for text in TEXTS
        ],
        "chat": {"messages": CHAT, "ids": chat(CHAT)},
    }


def adamw_case() -> dict[str, Any]:
    """Steps of torch.optim.AdamW, of which the large gradients are clipped."""
    torch.manual_seed(0)
    weights = [torch.randn(size, requires_grad=True) for size in (4, 3)]
    start = [weight.tolist() for weight in weights]
    optimizer = torch.optim.AdamW(weights, lr=0.1, betas=(0.8, 0.95), eps=1e-3, weight_decay=0.2)
    steps = []
    for scale in (0.1, 5.0, 0.001, 2.0):
        for weight in weights:
            weight.grad = scale * torch.randn_like(weight)
        gradients = [weight.grad.tolist() for weight in weights]
        norm = torch.nn.utils.clip_grad_norm_(weights, 1.5).item()
        optimizer.step()
        after = [weight.tolist() for weight in weights]
        steps.append({"gradients": gradients, "gradNorm": norm, "weights": after})
    settings = {
        "learningRate": 0.1,
        "betas": [0.8, 0.95],
        "epsilon": 1e-3,
        "weightDecay": 0.2,
        "maxGradNorm": 1.5,
    }
    return {"settings": settings, "start": start, "steps": steps}


def main() -> None:
    for checkpoint in checkpoints():
        write_checkpoint(checkpoint)
    cases = {
        "rows": ROWS,
        "temperature": TEMPERATURE,
        "entropyWeight": ENTROPY_WEIGHT,
        "tokenizer": tokenizer_cases(),
        "adamw": adamw_case(),
    }
    (FIXTURES / "cases.json").write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()
