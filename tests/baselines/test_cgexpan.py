import numpy as np
import pandas as pd
import pytest
import torch
from transformers import AutoModelForMaskedLM

from ned_builder.errors import NedError
from ned_builder.methods.baselines import cgexpan
from ned_builder.methods.baselines.class_names import ClassNames, class_vectors, generate_names
from ned_builder.methods.baselines.language_model import LanguageModel
from ned_builder.methods.search import unit


class Scripted:
    """A language model with one opinion of a class's noun, and one of the word before that noun."""

    blank = "[MASK]"
    pieces = (" other", "ing", " countries", " places", " things", " asian", " small")

    def fill(self, probes, keep):
        self.probes = probes
        before_noun, noun = [9, 9, 5, 0, 0, 7, 6], [9, 9, 7, 6, 5, 0, 0]
        return keep(np.float32([before_noun if "[MASK] countries" in probe else noun for probe in probes]))


def expand(entities, seed_count, likely, nouns, **directions):
    classes = {kind: np.tile(unit(np.float32(direction)), (6, 1)) for kind, direction in directions.items()}
    names, chance = ClassNames(likely, nouns), np.random.default_rng(0)
    return cgexpan.expand(unit(np.float32(entities)), seed_count, names, classes, chance).tolist()


def test_a_probe_gets_the_models_own_logits_at_its_blank(language_model):
    model, plain = LanguageModel(str(language_model)), AutoModelForMaskedLM.from_pretrained(language_model)
    probes = ["we saw the [MASK] today .", "[MASK] hill", "we saw the [MASK] today ."]
    for logits, probe, place in zip(
        model.fill(probes, lambda logits: logits), probes, (4, 1, 4), strict=True
    ):
        with torch.inference_mode():
            expected = plain(**model.tokenizer(probe, return_tensors="pt")).logits[0, place]
        assert logits == pytest.approx(expected.numpy(), abs=0.02)


def test_only_a_known_single_word_is_one_piece(language_model):
    model = LanguageModel(str(language_model))
    hill, *others = model.piece_of(["Hill", "red hill", "zebra"])
    assert (model.pieces[hill], others) == (" hill", [-1, -1])


def test_an_encoder_with_no_head_is_refused(bare_encoder):
    with pytest.raises(NedError, match="not saved as a masked language model"):
        LanguageModel(str(bare_encoder))


def test_class_names_are_nouns_and_the_best_noun_with_a_word_before_it():
    model = Scripted()
    (names,) = generate_names(model, pd.Index(["Laos", "Iran", "[MASK]Oman"]), [[0, 1, 2]])
    assert names.nouns == ["countries", "places", "things"]
    assert names.likely == [*names.nouns, "asian countries", "small countries"]
    assert all(probe.count("[MASK]") == 1 and "Laos" in probe for probe in model.probes)


def test_a_class_vector_is_that_of_the_entities_that_fill_its_blank():
    (vectors,) = class_vectors(Scripted(), ["lands"], np.array([2, 3]), np.eye(2)).values()
    assert vectors == pytest.approx(np.tile(unit(np.array([np.e, 1])), (6, 1)))


def test_the_name_that_fits_the_seeds_orders_entities_that_are_equally_like_them():
    entities = [[1, 0, 0], [1, 0, -1], [1, 0, 1]]
    assert expand(entities, 1, ["up", "down"], [], up=[2, 0, 1], down=[1, 0, -1]) == [0, 2, 1]
    assert expand(entities, 1, ["up", "down"], [], up=[1, 0, 1], down=[2, 0, -1]) == [0, 1, 2]


def test_an_entity_that_a_negative_name_claims_comes_last():
    entities = [[1, 0, 0], [1, 1.2, 0], [1, 0, 2]]
    synonyms = {"lands": [1, -0.1, 0], "states": [1, -0.2, 0]}
    directions = {"countries": [1, 0, 0], "cities": [1, 2, 0], **synonyms}
    assert expand(entities, 1, ["countries"], [*synonyms], **directions) == [0, 1, 2]
    assert expand(entities, 1, ["countries"], [*synonyms, "cities"], **directions) == [0, 2, 1]
