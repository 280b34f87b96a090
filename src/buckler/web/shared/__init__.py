"""What every room of the site uses: live updates, templates, forms, styles and scripts."""
