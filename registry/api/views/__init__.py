"""The API's views, grouped by subject. Each module also has the serializers that only its views use."""
