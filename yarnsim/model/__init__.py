"""What users describe and what runs report: frozen values, validated once at the door."""
