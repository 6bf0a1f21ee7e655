import pytest

from kernelgraph.domain.catalog.gpus import gpus_named, same_gpu

SAME = {
    "NVIDIA H100": ["NVIDIA H100 80GB HBM3", "h100", "H100-SXM5-80GB", "NVIDIA_H100_80GB_HBM3", "H100 80 GB"],
    "NVIDIA H100 PCIe": ["H100-PCIE-80GB", "H100 PCI-E"],
    "NVIDIA H100 NVL": ["h100 nvl 94GB"],
    "NVIDIA H100 80GB HBM3 MIG 1g.10gb": [],
    "NVIDIA H200": ["NVIDIA H200 141GB HBM3e"],
    "NVIDIA GH200": ["NVIDIA GH200 480GB"],
    "NVIDIA A100": ["NVIDIA A100-SXM4-80GB", "A100-SXM4-40GB"],
    "NVIDIA A100 80GB PCIe": [],
    "NVIDIA A10": [],
    "NVIDIA A10G": [],
    "NVIDIA B200": ["NVIDIA HGX B200"],
    "NVIDIA GB200": ["GB200"],
    "NVIDIA V100": ["Tesla V100-SXM2-16GB"],
    "NVIDIA GeForce RTX 4090": ["RTX 4090"],
    "NVIDIA GeForce RTX 4090 Laptop GPU": [],
    "AMD Instinct MI300X": ["MI300X", "AMD Instinct MI300X OAM", "AMD Instinct MI300X VF", "AMD MI300X"],
    "AMD Instinct MI300A": [],
    "AMD Instinct MI355X": ["AMD Instinct MI355 OAM"],
    "AMD Instinct MI250": ["AMD Instinct MI250 OAM"],
    "AMD Instinct MI250X": [],
    "AMD Radeon Graphics": [],
}


@pytest.mark.parametrize("product", SAME)
def test_a_name_is_its_own_product_and_no_other(product):
    for name in (product, *SAME[product]):
        assert [other for other in SAME if same_gpu(name, other)] == [product]
        assert same_gpu(product, name)


@pytest.mark.parametrize(
    ("one", "other"), [("A100-SXM4-40GB", "A100-SXM4-80GB"), ("Intel A40", "NVIDIA A40"), ("NVIDIA", "AMD")]
)
def test_what_both_names_state_must_agree(one, other):
    assert not same_gpu(one, other)


def test_a_filter_selects_every_spelling():
    known = ["NVIDIA H100 PCIe", "NVIDIA H100 80GB HBM3", "NVIDIA H100"]
    assert gpus_named("h100", known) == ["NVIDIA H100 80GB HBM3", "NVIDIA H100"]
    assert gpus_named("100", known) == gpus_named("", known) == gpus_named("NVIDIA", known) == []
