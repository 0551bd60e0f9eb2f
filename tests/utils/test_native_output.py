import os

from tf_textdet.utils.native_output import allow_descriptor_redirection, suppress_native_output


def test_descriptors_are_unchanged_by_default(capfd):
    with suppress_native_output(2):
        os.write(2, b"native")
    assert capfd.readouterr().err == "native"


def test_output_is_discarded_only_inside_the_block_when_redirection_is_allowed(capfd):
    with allow_descriptor_redirection():
        with suppress_native_output(2):
            os.write(2, b"inside")
        os.write(2, b"outside")
    assert capfd.readouterr().err == "outside"
