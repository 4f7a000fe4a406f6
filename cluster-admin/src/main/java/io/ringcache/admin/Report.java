package io.ringcache.admin;

import com.fasterxml.jackson.databind.JsonNode;

/** What an operation found, for people and for programs. */
public interface Report {
  /** Whole lines, each with its line end. */
  String text();

  JsonNode json();
}
