"""Every public function. docs/reference/library.md describes them."""
