"""Every public function. docs/library.md describes them."""
