from yarnsim.model.draws import chances


def test_a_name_draws_the_same_however_its_accents_are_spelt():
    assert chances((0, "caf\u00e9"), 3) == chances((0, "cafe\u0301"), 3) != chances((0, "cafe"), 3)
