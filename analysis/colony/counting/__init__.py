"""From the positions of many ants to the counts that the mixture is fitted to."""
