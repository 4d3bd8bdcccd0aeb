"""Chat templates, tokenizers and short contexts."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.config import GREEDY
from embodiflow.goals.model.codec import Codec, PromptFormat
from embodiflow.goals.model.grammar import Grammar, Vocabulary
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_sft
from embodiflow.goals.schema import Atom, Example, Goal
from embodiflow.learning.job import Job
from embodiflow.lm.chat import Template
from embodiflow.studies.goals.prompted import local_chat
from tiny_models import byte_level, save_decoder, sentence_pieces

TURNS = (
    "{{ bos_token }}{% for m in messages %}SYSTEM{{ m.role }}\n{{ m.content | trim }}"
    "<end_of_turn>\n{% endif %}{% endfor %}{% if add_generation_prompt %}model\n{% endif %}"
)
REFUSES = TURNS.replace(
    "SYSTEM", "{% if m.role == 'system' %}{{ raise_exception('no system role') }}{% else %}"
)
IGNORES = TURNS.replace("SYSTEM", "{% if m.role != 'system' %}")
INSTRUCTS = (
    "{{ bos_token }}{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }} [/INST]"
    "{% elif m.role == 'assistant' %} {{ m.content }} {{ eos_token }}{% endif %}{% endfor %}"
)
FORMAT = PromptFormat("Be brief.")


@pytest.mark.parametrize(
    ("template", "prompt", "end"),
    [
        (None, "<s>System: Be brief.\nUser: put it down\nAssistant:", "</s>"),
        (REFUSES, "<s>user\nBe brief.\n\nput it down<end_of_turn>\nmodel\n", "<end_of_turn>"),
        (IGNORES, "<s>user\nBe brief.\n\nput it down<end_of_turn>\nmodel\n", "<end_of_turn>"),
        (INSTRUCTS, "<s>[INST] Be brief.\n\nput it down [/INST]", "</s>"),
    ],
    ids=["none", "refuses system", "ignores system", "instructs"],
)
def test_a_prompt_and_its_answer_read_as_the_whole_text_would(template, prompt, end):
    tokenizer = sentence_pieces(chat_template=template)
    codec = Codec.create(tokenizer, FORMAT, None)
    tokens = codec.prompt(Example("put it down")) + codec.answer(Goal.parse("ON(lamp); SLEEP"))
    assert tokenizer.decode(tokens) == f"{prompt} lamp on; sleep{end}"


def test_a_model_with_no_special_tokens_ends_its_answer_with_a_line_break():
    tokenizer = sentence_pieces("$A", bos_token=None, eos_token=None)
    before, _, end = Template(tokenizer).frame("")
    assert (before, tokenizer.convert_ids_to_tokens(end)) == ("User: ", "\n")


def test_a_broken_template_is_named():
    with pytest.raises(EmbodiflowError, match="chat template fails"):
        Template(sentence_pieces(chat_template="{{ messages[0].no.such }}")).frame("")


CODECS = [Codec.create(make(), FORMAT, None) for make in (byte_level, sentence_pieces)]
NAMES = st.from_regex(r"[a-z][a-z0-9_.'&/+-]{0,8}[a-z]", fullmatch=True)


@given(st.sampled_from(CODECS), st.lists(st.lists(NAMES, min_size=1, max_size=3), max_size=4))
def test_a_goal_survives_spelling(codec, atoms):
    goal = Goal(Atom.of(*words) for words in atoms).as_answer()
    assert codec.goal(codec.answer(goal)) == goal


def test_under_the_grammar_so_does_a_name_that_the_tokenizer_does_not_know():
    codec, goal = CODECS[1], Goal.parse("ON(台灯); SLEEP")
    grammar = Grammar(Vocabulary(["on"], [], ["sleep"], []), ["台灯"], codec.spell)
    assert codec.goal(answer := codec.answer(goal), grammar) == goal
    assert codec.goal(answer[:-1], grammar) == Goal.parse("ON(台灯)")


def test_a_version_keeps_its_prompt_and_the_date_does_not_change_it(sft_config, examples, tmp_path):
    tokenizer = byte_level()
    tokenizer.chat_template = "{{ strftime_now('%d %b %Y') }}" + tokenizer.chat_template
    backbone = save_decoder(tmp_path / "backbone", tokenizer=tokenizer)
    model = GoalInterpreter.create(replace(sft_config, backbone=backbone), examples, seed=0)
    assert model.codec.frame.before.startswith("26 Jul 2024<|im_start|>system")
    model.save(saved := tmp_path / "saved")
    (saved / "base/chat_template.jinja").write_text(byte_level().chat_template)
    assert GoalInterpreter.load(saved).codec.prompt(examples[0]) == model.codec.prompt(examples[0])
    assert json.loads((saved / "adapter_config.json").read_text())["revision"] is None


@pytest.mark.parametrize(("name", "context"), [("gpt2", 64), ("llama", 256)])
def test_the_largest_example_fits_a_short_context(sft_config, examples, tmp_path, name, context):
    objects = tuple(f"thing_{n}" for n in range(400))
    text = "".join(chr(0x4E00 + 7 * n) for n in range(2000))
    largest = Example(text, objects, Goal(Atom("ON", (name,)) for name in objects))
    backbone = save_decoder(tmp_path, name, max_position_embeddings=context)
    config, both = replace(sft_config, backbone=backbone, epochs=1), [largest, Example("sit")]
    model = GoalInterpreter.create(config, both, seed=0)
    train_sft(model, both, config, Job(quiet=True))
    model.pooling = replace(GREEDY, recall_weight=1, unsure_below=1e-9)
    assert list(map(model.codec.cuts, both)) == [True, False]
    assert model.answers([largest])[0].unsure
    assert len(local_chat(backbone)([[{"role": "user", "content": text}]], 4)) == 1
