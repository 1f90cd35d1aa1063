"""What a linguist does with a table or a model: complete, audit, elicit, analyse and export."""
