"""The task of Feher, Spitz and Gertz (2019): given all but one entity of an event, find the last."""
