"""From raw tables to splits, and from splits to other toolkits."""
