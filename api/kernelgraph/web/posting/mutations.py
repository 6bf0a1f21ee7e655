"""Builds the document of a page's mutation, in the form that `operations.mutate` runs."""


def mutation(name: str, input_type: str, selection: str = "") -> str:
    """`selection` is what the page needs of the payload, besides its user errors."""
    return f"""
    mutation {name[0].upper()}{name[1:]}($input: {input_type}!) {{
      {name}(input: $input) {{ {selection} userErrors {{ field message }} }}
    }}
    """
