package io.ringcache.web;

import jakarta.ws.rs.core.Response.Status;

/** A request that is not carried out. The message names the cause and the next step. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Status status;

  Refusal(Status status, String message) {
    super(message);
    this.status = status;
  }

  static Refusal badRequest(String message) {
    return new Refusal(Status.BAD_REQUEST, message);
  }
}
