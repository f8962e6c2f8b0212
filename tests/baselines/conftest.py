import pytest

from tests.baselines.corpora import build_corpus, build_world
from tests.methods.world import copy_of, write_encoder


@pytest.fixture
def corpus_of(tmp_path):
    return lambda documents, names: build_corpus(tmp_path / "corpus", documents, names)


@pytest.fixture(scope="session")
def bare_encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def language_model(tmp_path_factory, bare_encoder):
    """The encoder, with a head of random weights."""
    import torch
    from transformers import AutoTokenizer, BertForMaskedLM

    folder = tmp_path_factory.mktemp("language_model")
    torch.manual_seed(0)
    BertForMaskedLM.from_pretrained(bare_encoder).save_pretrained(folder)
    AutoTokenizer.from_pretrained(bare_encoder).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def built_world(tmp_path_factory, bare_encoder):
    return build_world(tmp_path_factory.mktemp("world"), bare_encoder)


@pytest.fixture
def world(built_world, tmp_path):
    return copy_of(built_world, tmp_path)
