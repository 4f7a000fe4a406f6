package io.ringcache.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectRequestsTest {
  @Test
  void parametersThatChangeNothingAreIgnored() throws Refusal {
    assertThat(ObjectRequests.checkRead("GET", Query.parse("x-id=GetObject&X-Amz-Expires=5&&_")))
        .isEmpty();
  }

  @Test
  void overridesAreTheBytesOfTheirText() throws Refusal {
    Query query = Query.parse("response-content-type=a%2Bb;+c&response-content-disposition=%C3%A9");
    assertThat(ObjectRequests.checkRead("HEAD", query))
        .isEqualTo(Map.of("content-type", "a+b; c", "content-disposition", "Ã©"));
  }

  @ParameterizedTest
  @CsvSource({
    "PUT, '', METHOD_NOT_ALLOWED",
    "DELETE, '', METHOD_NOT_ALLOWED",
    "POST, uploads, METHOD_NOT_ALLOWED",
    "GET, versionId=7, NOT_IMPLEMENTED",
    "GET, version%49d=7, NOT_IMPLEMENTED",
    "HEAD, uploadId=1, NOT_IMPLEMENTED",
    "GET, x=1&acl, NOT_IMPLEMENTED",
    "GET, uploadId=7, NOT_IMPLEMENTED",
    "GET, response-expires=0%0D%0ASet-Cookie:a, INVALID_ARGUMENT",
    "GET, x=%2, INVALID_URI"
  })
  void anythingButAPlainReadIsRefused(String method, String query, S3Error error) {
    assertThatExceptionOfType(Refusal.class)
        .isThrownBy(() -> ObjectRequests.checkRead(method, Query.parse(query)))
        .extracting(Refusal::error)
        .isEqualTo(error);
  }
}
