"""The /graphql route and its response cache."""
