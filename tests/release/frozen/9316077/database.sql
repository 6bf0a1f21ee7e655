-- Made-up rows for tests: no run, person, key or secret here is real.
-- revision: 0030
-- Load as a superuser. The next line turns off triggers and foreign keys for the session.
set session_replication_role = replica;

delete from advisories;
insert into advisories (id, protocol_digest, title, body, operation_digest, observed_after, observed_before, issued_at, withdrawn_at, withdrawal_reason) overriding system value values
('1', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'A made-up flaw', 'Made up for a test.', NULL, NULL, NULL, '2026-12-31 08:01:09.184+00', '2026-12-31 08:01:10.522+00', 'Made up for a test.'),
('2', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'A made-up flaw', 'Made up for a test.', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', NULL, '2026-03-01 12:02:30+00', '2026-12-31 08:01:09.201+00', NULL, NULL);

delete from api_tokens;
insert into api_tokens (id, user_id, parent_id, secret_hash, name, roles, created_at, expires_at, last_used_at, revoked_at, made_in_session) overriding system value values
('1', '1', NULL, E'\\xdd645a0e734c6b4b73d74148f59aa794bd9b63d88ac352944651e39ad61d0dc0', 'command line', '{ADMIN}', '2026-12-31 08:00:59.615845+00', NULL, '2026-12-31 08:01:06.6005+00', NULL, 'false'),
('2', '2', NULL, E'\\x5f99b98c407b0c0de7ad3db7ac10e8f579604de4cf9ca12d7c5cdc8a725ad217', 'command line', '{}', '2026-12-31 08:01:00.724952+00', NULL, '2026-12-31 08:01:06.486389+00', NULL, 'false'),
('3', '3', NULL, E'\\xd88535d39cc8721d05b4eaf401e808aab67164b9d1ebfe569b2f2616b70ddfbc', 'command line', '{}', '2026-12-31 08:01:01.801863+00', NULL, '2026-12-31 08:01:08.329854+00', NULL, 'false'),
('4', '4', NULL, E'\\xe87d62bf58488f9c7afdd676d022f3166b367698cf7a536e54a8a9cc6ab55da2', 'command line', '{}', '2026-12-31 08:01:03.177686+00', NULL, '2026-12-31 08:01:07.497355+00', NULL, 'false'),
('5', '1', '1', E'\\x3da49cbeb09fca9866052c0c9b796d4b0d41da6513864005a71ad630e8825eb1', 'script', '{CURATOR}', '2026-12-31 08:01:12.072846+00', NULL, NULL, '2026-12-31 08:01:12.088721+00', 'false');

delete from artifacts;
insert into artifacts (digest, kind, media_type, size_bytes, uri, license, content, withheld_at) overriding system value values
('sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92', 'log', 'text/plain', '82', NULL, NULL, E'\\x7e2f74696d696e672e70793a37343a20557365725761726e696e673a204355505449206973206e6f7420696e7374616c6c65642e2046616c6c696e67206261636b20746f2043554441206576656e74732e0a', NULL);

delete from attestations;
insert into attestations (id, run_id, author_id, type, state, body, evidence_url, environment_summary, observed, agreement, verdict, ratio, moderation_reason, created_at) overriding system value values
('1', '1', '2', 'REPRODUCED', 'PUBLISHED', 'Made up for a test.', NULL, NULL, '{"metric": "latency", "statistic": "median", "unit": "ns", "value": 1050.0, "sample_count": null}', E'{"verdict": "AGREES", "tolerance": 0.2, "ratio": 1.05, "reasons": ["1.05 \\u00b5s is 1.050\\u00d7 the published 1.00 \\u00b5s, within the tolerance of 20%."], "differences": [], "cases": [], "rule": 2}', 'AGREES', '1.05', NULL, '2026-12-31 08:01:08.312271+00'),
('2', '1', '3', 'REGRESSION_OBSERVED', 'PUBLISHED', 'Made up for a test.', 'https://example.org/log', NULL, '{"metric": "latency", "statistic": "median", "unit": "ns", "value": 3000.0, "sample_count": null}', E'{"verdict": "WORSE", "tolerance": 0.2, "ratio": 3.0, "reasons": ["3.00 \\u00b5s is 3.00\\u00d7 the published 1.00 \\u00b5s, beyond the tolerance of 20%."], "differences": [], "cases": [], "rule": 2}', 'WORSE', '3', NULL, '2026-12-31 08:01:08.332173+00'),
('3', '2', '2', 'REPRODUCED', 'PUBLISHED', 'Made up for a test.', NULL, 'NVIDIA B200 · CUDA 13.0 · pytorch 2.9.1+cu130 · triton 3.5.1', '{"metric": "latency", "statistic": "median", "unit": "ns", "value": 2000, "sample_count": null}', E'{"verdict": "AGREES", "tolerance": 0.2, "ratio": 1.0, "reasons": ["2.00 \\u00b5s is 1.000\\u00d7 the published 2.00 \\u00b5s, within the tolerance of 20%.", "Nothing in the trace shows that its solution, tiled, is the run''s kernel."], "differences": [{"path": "environment.software.cudaToolkit", "values": [null, "13.0"], "blocks_comparison": false}, {"path": "environment.software.framework.name", "values": [null, "pytorch"], "blocks_comparison": false}, {"path": "environment.software.framework.version", "values": [null, "2.9.1+cu130"], "blocks_comparison": false}, {"path": "environment.software.libraries.triton", "values": [null, "3.5.1"], "blocks_comparison": false}], "cases": [{"axes": {"rows": 1024}, "status": "passed", "observed": {"metric": "latency", "statistic": "mean", "unit": "ns", "value": 2000, "sample_count": null}, "checked": true}], "rule": 2}', 'AGREES', '1', NULL, '2026-12-31 08:01:08.344266+00'),
('4', '3', '2', 'ENVIRONMENT_NOTE', 'WITHDRAWN', 'Made up for a test.', NULL, 'A made-up machine', NULL, NULL, NULL, NULL, NULL, '2026-12-31 08:01:08.361369+00'),
('5', '3', '3', 'COULD_NOT_REPRODUCE', 'HIDDEN', 'Made up for a test.', NULL, NULL, '{"metric": "latency", "statistic": "median", "unit": "ns", "value": 9000000.0, "sample_count": null}', E'{"verdict": "WORSE", "tolerance": 0.2, "ratio": 4500.0, "reasons": ["9.00 ms is 4,500\\u00d7 the published 2.00 \\u00b5s, beyond the tolerance of 20%.", "Check the unit: a slip between ns, \\u00b5s and ms is a factor of 1,000."], "differences": [], "cases": [], "rule": 2}', 'WORSE', '4500', 'Made up for a test.', '2026-12-31 08:01:08.402284+00'),
('6', '4', '3', 'REPRODUCED', 'PUBLISHED', 'Made up for a test.', NULL, NULL, '{"metric": "latency", "statistic": "median", "unit": "ns", "value": 1000.0, "sample_count": null}', E'{"verdict": "BETTER", "tolerance": 0.2, "ratio": 0.3333333333333333, "reasons": ["1.00 \\u00b5s is 0.333\\u00d7 the published 3.00 \\u00b5s, beyond the tolerance of 20%."], "differences": [], "cases": [], "rule": 2}', 'BETTER', '0.3333333333333333', 'Made up for a test.', '2026-12-31 08:01:08.41602+00'),
('7', '1', '4', 'ENVIRONMENT_NOTE', 'PUBLISHED', 'Made up for a test.', NULL, 'The maintainer''s machine', NULL, NULL, NULL, NULL, NULL, '2026-12-31 08:01:08.428561+00'),
('8', '1', '5', 'REPRODUCED', 'PUBLISHED', 'Made up for a test.', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-31 08:01:13.561406+00');

delete from audit_events;
insert into audit_events (position, at, actor_id, action, target, reason, previous_hash, hash, data) overriding system value values
('1', '2026-12-31 08:00:59.639612+00', NULL, 'role.grant', 'User:1', 'ADMIN', '', 'sha256:480756928b241c34a7d78f455fea7c60a314151587b3c690bdb20aa21f50a6c4', '{"role": "ADMIN"}'),
('2', '2026-12-31 08:00:59.655589+00', NULL, 'token.create', 'User:1', 'ADMIN', 'sha256:480756928b241c34a7d78f455fea7c60a314151587b3c690bdb20aa21f50a6c4', 'sha256:65334c1ab883e9d23d6f46b6285c623bc03ba9d20f4cc1eddb4e15ec7bc9533c', '{"roles": ["ADMIN"]}'),
('3', '2026-12-31 08:01:04.847696+00', NULL, 'catalog.import', 'Publication:1', 'Added sources: 1, projects: 7, operations: 3, workloads: 4, implementations: 8, protocols: 3, environments: 4, runs: 14', 'sha256:65334c1ab883e9d23d6f46b6285c623bc03ba9d20f4cc1eddb4e15ec7bc9533c', 'sha256:c35a9b4db0def174d5f9daa9705a7f0b0ff0d1961b10380113d345af97a4d392', '{"added": {"sources": 1, "projects": 7, "operations": 3, "workloads": 4, "implementations": 8, "protocols": 3, "environments": 4, "runs": 14}}'),
('4', '2026-12-31 08:01:06.34456+00', NULL, 'catalog.import', 'Publication:2', 'Added serving parts: 4, serving runs: 8', 'sha256:c35a9b4db0def174d5f9daa9705a7f0b0ff0d1961b10380113d345af97a4d392', 'sha256:23dcc6c8155e52f9fe1d00a2ea889cac8b005b36509e5e4565a164281929415e', '{"added": {"serving parts": 4, "serving runs": 8}}'),
('5', '2026-12-31 08:01:06.865249+00', '1', 'submission.accept', 'Submission:1', 'Made up for a test.', 'sha256:23dcc6c8155e52f9fe1d00a2ea889cac8b005b36509e5e4565a164281929415e', 'sha256:7825737759f6f81af415bad32ea8bebe2e562bb7dae8eb86fdcba0279ae094bc', NULL),
('6', '2026-12-31 08:01:07.180743+00', '1', 'submission.accept', 'Submission:2', NULL, 'sha256:7825737759f6f81af415bad32ea8bebe2e562bb7dae8eb86fdcba0279ae094bc', 'sha256:5a4c569cf92e6c365bb170c3be3b2e6bc2bd9969f82d8a76392d922dca414479', NULL),
('7', '2026-12-31 08:01:07.246207+00', '1', 'artifact.withhold', 'Artifact:sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92', 'Made up for a test.', 'sha256:5a4c569cf92e6c365bb170c3be3b2e6bc2bd9969f82d8a76392d922dca414479', 'sha256:a49d71f819847202ff8b284a562c56d43ca826379f023d1ca7f332644fc0e918', NULL),
('8', '2026-12-31 08:01:07.277619+00', '1', 'artifact.restore', 'Artifact:sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92', 'Made up for a test.', 'sha256:a49d71f819847202ff8b284a562c56d43ca826379f023d1ca7f332644fc0e918', 'sha256:4b60acedbc90bb267fdf42cd0b6ec69c9d2f02d24e537b2eafed0e64df55f66b', NULL),
('9', '2026-12-31 08:01:07.389294+00', '1', 'submission.reject', 'Submission:3', 'Made up for a test.', 'sha256:4b60acedbc90bb267fdf42cd0b6ec69c9d2f02d24e537b2eafed0e64df55f66b', 'sha256:993b90246a698ad08b0fe18ffa3812f3b218d0b831613ff1e7d04da6bdbda578', NULL),
('10', '2026-12-31 08:01:07.56715+00', '1', 'claim.approve', 'ProjectClaim:1', NULL, 'sha256:993b90246a698ad08b0fe18ffa3812f3b218d0b831613ff1e7d04da6bdbda578', 'sha256:546b29a234ee85d32628ef8949ec678b4d8da60b249c1daed8bd32b95cb321e0', '{"project": "sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192", "claimant": 4, "own_matter": false}'),
('11', '2026-12-31 08:01:07.578234+00', '1', 'claim.approve', 'ProjectClaim:2', NULL, 'sha256:546b29a234ee85d32628ef8949ec678b4d8da60b249c1daed8bd32b95cb321e0', 'sha256:c2f94f33becc3dfcd82761d381a54287d6aba9e6ccda3ee3bb186525c29661a4', '{"project": "sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7", "claimant": 4, "own_matter": false}'),
('12', '2026-12-31 08:01:07.58714+00', '1', 'claim.approve', 'ProjectClaim:3', NULL, 'sha256:c2f94f33becc3dfcd82761d381a54287d6aba9e6ccda3ee3bb186525c29661a4', 'sha256:3550cfc1b731ea030d43e28be0a47c6b0d050c2608c9825db4e4b4725f1eb4a1', '{"project": "sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045", "claimant": 4, "own_matter": false}'),
('13', '2026-12-31 08:01:07.60011+00', '1', 'claim.revoke', 'ProjectClaim:3', 'Made up for a test.', 'sha256:3550cfc1b731ea030d43e28be0a47c6b0d050c2608c9825db4e4b4725f1eb4a1', 'sha256:54cda7ea987c8ef5bbad9da371e1e3db74e1617a501943e4928bb0c3ef03e937', '{"project": "sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045", "claimant": 4, "own_matter": false}'),
('14', '2026-12-31 08:01:07.612771+00', '1', 'claim.reject', 'ProjectClaim:4', 'Made up for a test.', 'sha256:54cda7ea987c8ef5bbad9da371e1e3db74e1617a501943e4928bb0c3ef03e937', 'sha256:a271c6dbd492e4760f0c7dd9e76bec688f3ffe41cf61736cb9d5fa8390c47225', '{"project": "sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95", "claimant": 4, "own_matter": false}'),
('15', '2026-12-31 08:01:07.625346+00', '1', 'project.rename', 'Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', 'Made up for a test.', 'sha256:a271c6dbd492e4760f0c7dd9e76bec688f3ffe41cf61736cb9d5fa8390c47225', 'sha256:ee602fd8f0d0c0e67086419870e2ac170897beca90ee2540b3aa334fc4eddd5d', '{"slug": "project-1", "before": "project-1", "after": "Renamed <One>"}'),
('16', '2026-12-31 08:01:07.650624+00', '1', 'runner.register', 'Runner:1', 'runner-a, operated by Made-up lab a, with the key c2444441df5669b360b4a651527bd3b59be4ccf82f255d7191f55e50d466e4cd', 'sha256:ee602fd8f0d0c0e67086419870e2ac170897beca90ee2540b3aa334fc4eddd5d', 'sha256:cf68b91066ad09f8d872e41db6485068f7fb3c118b8a795590af6863df3859a7', '{"name": "runner-a", "operator": "Made-up lab a", "key_id": "c2444441df5669b360b4a651527bd3b59be4ccf82f255d7191f55e50d466e4cd"}'),
('17', '2026-12-31 08:01:07.667225+00', '1', 'runner.register', 'Runner:2', 'runner-b, operated by Made-up lab b, with the key 49866dbfeebe92967b36d049ccb9cc03f8784b0e2630c5e22b90f79d02842552', 'sha256:cf68b91066ad09f8d872e41db6485068f7fb3c118b8a795590af6863df3859a7', 'sha256:bbbe057deaa8a05701d50afb83855aee5cb7901a41fdf78f92bf68bf9a61f961', '{"name": "runner-b", "operator": "Made-up lab b", "key_id": "49866dbfeebe92967b36d049ccb9cc03f8784b0e2630c5e22b90f79d02842552"}'),
('18', '2026-12-31 08:01:07.681084+00', '1', 'runner.register', 'Runner:3', 'runner-c, operated by Made-up lab c, with the key 41d1d8ed48341ddcb94b88e21573c3f695445d9acf287d9b165795f31f7ef624', 'sha256:bbbe057deaa8a05701d50afb83855aee5cb7901a41fdf78f92bf68bf9a61f961', 'sha256:002a9ae77f53842b67766e4d6762c811d64161a3e8e5278161bae716f4b638c5', '{"name": "runner-c", "operator": "Made-up lab c", "key_id": "41d1d8ed48341ddcb94b88e21573c3f695445d9acf287d9b165795f31f7ef624"}'),
('19', '2026-12-31 08:01:07.917603+00', '1', 'protocol.set_tolerance', 'Protocol:sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'Set to 30%: Made up for a test.', 'sha256:002a9ae77f53842b67766e4d6762c811d64161a3e8e5278161bae716f4b638c5', 'sha256:3bec6fc6e88c726180109ef573247588595c65e2f3a9bed898f960be3ab0f110', '{"tolerance": 0.3}'),
('20', '2026-12-31 08:01:07.93486+00', '1', 'protocol.set_tolerance', 'Protocol:sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'Set to 20%: Made up for a test.', 'sha256:3bec6fc6e88c726180109ef573247588595c65e2f3a9bed898f960be3ab0f110', 'sha256:62d70c22738aba6617c2ae131c17c9f852b1c4561ba7bfab9c876930cfe13675', '{"tolerance": 0.2}'),
('21', '2026-12-31 08:01:08.053104+00', '1', 'runner.revoke', 'Runner:3', 'Made up for a test.', 'sha256:62d70c22738aba6617c2ae131c17c9f852b1c4561ba7bfab9c876930cfe13675', 'sha256:a9d806c7bc06a9192239c008bbc80bc571761d4f196cb4283a751b20e5053571', NULL),
('22', '2026-12-31 08:01:08.074579+00', '1', 'runner.register', 'Runner:4', 'runner-d, operated by Lab A, with the key 0b0af3a19a6f4b0827d3d16a26cd2ba2ca12ef3023f7b1262fd23ed3e8193a43', 'sha256:a9d806c7bc06a9192239c008bbc80bc571761d4f196cb4283a751b20e5053571', 'sha256:c94b0b43e71481d2781f0ea6068ab8415a6e130ccc527f24ef1c48ee66940184', '{"name": "runner-d", "operator": "Lab A", "key_id": "0b0af3a19a6f4b0827d3d16a26cd2ba2ca12ef3023f7b1262fd23ed3e8193a43"}'),
('23', '2026-12-31 08:01:08.095496+00', '1', 'rerun.request', 'Run:sha256:c736236c114cdc7d7a74b79c061e14869ce56b56392ecf4b99213c033857a143', 'Made up for a test.', 'sha256:c94b0b43e71481d2781f0ea6068ab8415a6e130ccc527f24ef1c48ee66940184', 'sha256:0fe0905bd820e882841b758c691850ee7e6a02edde90fdec7f5ad0646afd874e', NULL),
('24', '2026-12-31 08:01:08.112349+00', '1', 'rerun.request', 'Run:sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8', 'Made up for a test.', 'sha256:0fe0905bd820e882841b758c691850ee7e6a02edde90fdec7f5ad0646afd874e', 'sha256:ef30f2a6b0a326f5bb2c8ff1ee2b15cfc692183686bd9570985296f4f0b7cc41', NULL),
('25', '2026-12-31 08:01:08.288036+00', '1', 'rerun.request', 'Run:sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970', 'Made up for a test.', 'sha256:ef30f2a6b0a326f5bb2c8ff1ee2b15cfc692183686bd9570985296f4f0b7cc41', 'sha256:20dbcecd51b061753cbf2b72f0e86fb8a86d2a12c24bf663f1cf23802b2ba49c', NULL),
('26', '2026-12-31 08:01:08.573287+00', '1', 'reply.hide', 'Reply:3', 'Made up for a test.', 'sha256:20dbcecd51b061753cbf2b72f0e86fb8a86d2a12c24bf663f1cf23802b2ba49c', 'sha256:353d9e685be33b0b297eba750ecc00759edcf5b5cb9421ccef799b5470b3f2f3', NULL),
('27', '2026-12-31 08:01:08.634051+00', '1', 'attestation.hide', 'Attestation:5', 'Made up for a test.', 'sha256:353d9e685be33b0b297eba750ecc00759edcf5b5cb9421ccef799b5470b3f2f3', 'sha256:3c25d1490f47bd2f694cced38fb5d31a08dd72687d63b8ae2cc70b044ea5bae8', NULL),
('28', '2026-12-31 08:01:08.654004+00', '1', 'attestation.hide', 'Attestation:6', 'Made up for a test.', 'sha256:3c25d1490f47bd2f694cced38fb5d31a08dd72687d63b8ae2cc70b044ea5bae8', 'sha256:cfeeaf4c8d92733ed0200401cce8b5ebd63ca71b1575b85f8cb96a3be0a8094f', NULL),
('29', '2026-12-31 08:01:08.682458+00', '1', 'attestation.restore', 'Attestation:6', 'Made up for a test.', 'sha256:cfeeaf4c8d92733ed0200401cce8b5ebd63ca71b1575b85f8cb96a3be0a8094f', 'sha256:a8b3b9860189a5b6c1200bd83e33197a4cca0f303efb1fffb473196ecca7c9b9', NULL),
('30', '2026-12-31 08:01:08.881916+00', '1', 'report.claim', 'IssueReport:1', NULL, 'sha256:a8b3b9860189a5b6c1200bd83e33197a4cca0f303efb1fffb473196ecca7c9b9', 'sha256:bca0366b8f3b1ad0695d96f3ff4ed015c6a2bab40972d36971410172053017da', NULL),
('31', '2026-12-31 08:01:08.897193+00', '1', 'report.claim', 'IssueReport:4', NULL, 'sha256:bca0366b8f3b1ad0695d96f3ff4ed015c6a2bab40972d36971410172053017da', 'sha256:7a84de623fc3d83465e7e4c712df5a93ce3f23f125eadf0356453bddef2d2f78', NULL),
('32', '2026-12-31 08:01:08.919723+00', '1', 'report.comment', 'IssueReport:1', NULL, 'sha256:7a84de623fc3d83465e7e4c712df5a93ce3f23f125eadf0356453bddef2d2f78', 'sha256:310a4fbf782ec8713867f6077481f742755d8f291f209e5abc81027696d835c6', NULL),
('33', '2026-12-31 08:01:08.972414+00', '1', 'report.ask', 'IssueReport:4', NULL, 'sha256:310a4fbf782ec8713867f6077481f742755d8f291f209e5abc81027696d835c6', 'sha256:ecd15833d4d0f39c499e59c7679d55b1492b3c7bfeaefa7743fe1690ecd6351c', NULL),
('34', '2026-12-31 08:01:09.029908+00', '1', 'report.cite', 'IssueReport:1', 'Cited by the retraction of sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0', 'sha256:ecd15833d4d0f39c499e59c7679d55b1492b3c7bfeaefa7743fe1690ecd6351c', 'sha256:1a13c08890ea9a0d4c9adb889db5ca136d62219b8974c0a28d665ba0b22b7ec0', '{"run": "sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0"}'),
('35', '2026-12-31 08:01:09.032291+00', '1', 'run.retract', 'Run:sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0', 'Made up for a test.', 'sha256:1a13c08890ea9a0d4c9adb889db5ca136d62219b8974c0a28d665ba0b22b7ec0', 'sha256:507df6bc0ef7fdd63384f0d8e83d6870737c41de0765a786bc3249a4fa9b13dc', NULL),
('36', '2026-12-31 08:01:09.120786+00', '1', 'report.resolve', 'IssueReport:1', 'Made up for a test.', 'sha256:507df6bc0ef7fdd63384f0d8e83d6870737c41de0765a786bc3249a4fa9b13dc', 'sha256:36d277acc567ed7b563ea2be03432ee1946c620c5bae2204f3d63d2cf73c4d33', NULL),
('37', '2026-12-31 08:01:09.1378+00', '1', 'report.dismiss', 'IssueReport:2', 'Made up for a test.', 'sha256:36d277acc567ed7b563ea2be03432ee1946c620c5bae2204f3d63d2cf73c4d33', 'sha256:b1ebc92e87389d5756a2bf4d98c92eaa6b4b241c1dc14689103a2126f638fe1e', NULL),
('38', '2026-12-31 08:01:09.170575+00', '1', 'run.supersede', 'Run:sha256:3301186f1c60caf36ce4578ec1c984b8bb9774d5ab7d983f27f0f25bae4c889f', 'Made up for a test.', 'sha256:b1ebc92e87389d5756a2bf4d98c92eaa6b4b241c1dc14689103a2126f638fe1e', 'sha256:e17837410c686db0e21c61bdc47daca32073f8d2e24cc8c149e1820978d61982', '{"replacement": "sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970"}'),
('39', '2026-12-31 08:01:09.187319+00', '1', 'advisory.issue', 'Advisory:1', 'Made up for a test.', 'sha256:e17837410c686db0e21c61bdc47daca32073f8d2e24cc8c149e1820978d61982', 'sha256:954913aa9b3bdc63cac27dcc2da524521ea6e3b45d49b61bdec2bac987acb451', '{"protocol": "sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c", "title": "A made-up flaw", "body": "Made up for a test.", "operation": null, "observed_after": null, "observed_before": null}'),
('40', '2026-12-31 08:01:09.202853+00', '1', 'advisory.issue', 'Advisory:2', 'Made up for a test.', 'sha256:954913aa9b3bdc63cac27dcc2da524521ea6e3b45d49b61bdec2bac987acb451', 'sha256:eef873af4eabf656177048386400f3485cbf910fde18287fb5bd191655122500', '{"protocol": "sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c", "title": "A made-up flaw", "body": "Made up for a test.", "operation": "sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0", "observed_after": null, "observed_before": "2026-03-01T12:02:30.000Z"}'),
('41', '2026-12-31 08:01:10.215842+00', NULL, 'webhook.add', 'Webhook:1', 'Public events to http://127.0.0.1:37359', 'sha256:eef873af4eabf656177048386400f3485cbf910fde18287fb5bd191655122500', 'sha256:3b386251b64fd34b77f47869dafe6c157b222d41d64dd08044a48196f9f61045', '{"origin": "http://127.0.0.1:37359", "staff": false}'),
('42', '2026-12-31 08:01:10.524494+00', '1', 'advisory.withdraw', 'Advisory:1', 'Made up for a test.', 'sha256:3b386251b64fd34b77f47869dafe6c157b222d41d64dd08044a48196f9f61045', 'sha256:f53c204714f71d7798539748be2bf8fe6474616d27acb2929bd643a4f49ee089', NULL),
('43', '2026-12-31 08:01:11.926538+00', '1', 'role.grant', 'User:2', 'CURATOR', 'sha256:f53c204714f71d7798539748be2bf8fe6474616d27acb2929bd643a4f49ee089', 'sha256:de5e8a4e0998ba8e645113571f7c7d72b95f0fbd7de62c0c60dc4a3f3755748f', '{"role": "CURATOR"}'),
('44', '2026-12-31 08:01:11.94045+00', '1', 'role.grant', 'User:2', 'MODERATOR', 'sha256:de5e8a4e0998ba8e645113571f7c7d72b95f0fbd7de62c0c60dc4a3f3755748f', 'sha256:4cc300f413f29c1d7d1c49847ecffe96ff74db0a7995d39ef0bd2c06e9a59b7d', '{"role": "MODERATOR"}'),
('45', '2026-12-31 08:01:12.007342+00', '1', 'role.revoke', 'User:2', 'MODERATOR', 'sha256:4cc300f413f29c1d7d1c49847ecffe96ff74db0a7995d39ef0bd2c06e9a59b7d', 'sha256:2b789030feea0e7b54fa6231065764cb849cc362098d235d0431cc616ec3531c', '{"role": "MODERATOR"}'),
('46', '2026-12-31 08:01:12.026428+00', '1', 'user.suspend', 'User:3', 'Made up for a test.', 'sha256:2b789030feea0e7b54fa6231065764cb849cc362098d235d0431cc616ec3531c', 'sha256:e118bb20e4e1bf0a4099f8f5388319080ebee105db78acd178f60a9f1460ad56', NULL),
('47', '2026-12-31 08:01:12.046773+00', '1', 'user.reinstate', 'User:3', 'Made up for a test.', 'sha256:e118bb20e4e1bf0a4099f8f5388319080ebee105db78acd178f60a9f1460ad56', 'sha256:ad2a6fdf5ddcabf09788c8b0394b0bfb0b2fa0185d63b3a8a7450e7809ca2581', NULL),
('48', '2026-12-31 08:01:12.059685+00', '1', 'user.suspend', 'User:3', 'Made up for a test.', 'sha256:ad2a6fdf5ddcabf09788c8b0394b0bfb0b2fa0185d63b3a8a7450e7809ca2581', 'sha256:417c73cb492318f95cf8314a248074ae4f5c532cae4ae4b53e5a457f7432c3ac', NULL),
('49', '2026-12-31 08:01:12.076181+00', '1', 'token.create', 'User:1', 'CURATOR', 'sha256:417c73cb492318f95cf8314a248074ae4f5c532cae4ae4b53e5a457f7432c3ac', 'sha256:66bbcc9484a34bcfad06a27389cd514fb32faf02deb5b32071bacedb7f722bad', '{"roles": ["CURATOR"]}'),
('50', '2026-12-31 08:01:13.604445+00', '5', 'user.delete', 'User:5', NULL, 'sha256:66bbcc9484a34bcfad06a27389cd514fb32faf02deb5b32071bacedb7f722bad', 'sha256:728b7562d0888c666ac19a98816070ebb8fde7fe36d64a0b8137d45234c7c7d4', NULL),
('51', '2026-12-31 08:01:15.494796+00', NULL, 'sign_in_link.create', 'User:8', NULL, 'sha256:728b7562d0888c666ac19a98816070ebb8fde7fe36d64a0b8137d45234c7c7d4', 'sha256:2706a6faaf7c7b2b309c0eb2848b1e7ea52b4e17dfc79231e7fe4d4562758914', NULL),
('52', '2026-12-31 08:01:18.888923+00', NULL, 'catalog.import', 'Publication:30', 'Added sources: 1, projects: 3, operations: 1, workloads: 1, implementations: 3, protocols: 1, environments: 1, runs: 3, speed-of-light bounds: 1', 'sha256:2706a6faaf7c7b2b309c0eb2848b1e7ea52b4e17dfc79231e7fe4d4562758914', 'sha256:ee549bdf9cd95d7a12c6c546b3e532d26055d6433e17067c0946f985ccca11b6', '{"added": {"sources": 1, "projects": 3, "operations": 1, "workloads": 1, "implementations": 3, "protocols": 1, "environments": 1, "runs": 3, "speed-of-light bounds": 1}}');

delete from audit_head;
insert into audit_head (only_row, position, hash) overriding system value values
('true', '52', 'sha256:ee549bdf9cd95d7a12c6c546b3e532d26055d6433e17067c0946f985ccca11b6');

delete from capped_actions;
insert into capped_actions (person_id, action, number, at) overriding system value values
('2', 'attempts at submissions', '1', '2026-12-31 08:01:06.494421+00'),
('2', 'attempts at submissions', '2', '2026-12-31 08:01:06.911697+00'),
('2', 'attempts at submissions', '3', '2026-12-31 08:01:07.291378+00'),
('2', 'attempts at submissions', '4', '2026-12-31 08:01:07.32016+00'),
('2', 'attempts at submissions', '5', '2026-12-31 08:01:07.348196+00'),
('2', 'attempts at submissions', '6', '2026-12-31 08:01:07.364854+00'),
('2', 'attestations', '1', '2026-12-31 08:01:08.312271+00'),
('2', 'attestations', '2', '2026-12-31 08:01:08.344266+00'),
('2', 'attestations', '3', '2026-12-31 08:01:08.361369+00'),
('2', 'comments', '1', '2026-12-31 08:01:08.933198+00'),
('2', 'replies', '1', '2026-12-31 08:01:08.488583+00'),
('2', 'replies', '2', '2026-12-31 08:01:08.540833+00'),
('2', 'reports', '1', '2026-12-31 08:01:08.705327+00'),
('2', 'reports', '2', '2026-12-31 08:01:08.763752+00'),
('2', 'reports', '3', '2026-12-31 08:01:08.78887+00'),
('2', 'reports', '4', '2026-12-31 08:01:08.847296+00'),
('2', 'reports', '5', '2026-12-31 08:01:08.860332+00'),
('2', 'submissions', '1', '2026-12-31 08:01:06.582762+00'),
('2', 'submissions', '2', '2026-12-31 08:01:06.946399+00'),
('2', 'submissions', '3', '2026-12-31 08:01:07.308687+00'),
('2', 'submissions', '4', '2026-12-31 08:01:07.338757+00'),
('2', 'submissions', '5', '2026-12-31 08:01:07.353712+00'),
('2', 'submissions', '6', '2026-12-31 08:01:07.373286+00'),
('3', 'attestations', '1', '2026-12-31 08:01:08.332173+00'),
('3', 'attestations', '2', '2026-12-31 08:01:08.402284+00'),
('3', 'attestations', '3', '2026-12-31 08:01:08.41602+00'),
('4', 'attestations', '1', '2026-12-31 08:01:08.428561+00'),
('4', 'claims', '1', '2026-12-31 08:01:07.500417+00'),
('4', 'claims', '2', '2026-12-31 08:01:07.525173+00'),
('4', 'claims', '3', '2026-12-31 08:01:07.533492+00'),
('4', 'claims', '4', '2026-12-31 08:01:07.541495+00'),
('4', 'claims', '5', '2026-12-31 08:01:07.548952+00'),
('4', 'comments', '1', '2026-12-31 08:01:08.989546+00'),
('4', 'replies', '1', '2026-12-31 08:01:08.452326+00'),
('4', 'replies', '2', '2026-12-31 08:01:08.524003+00'),
('4', 'replies', '3', '2026-12-31 08:01:09.087645+00'),
('5', 'attestations', '1', '2026-12-31 08:01:13.561406+00');

delete from comparison_groups;
insert into comparison_groups (id, workload_digest, protocol_digest, environment_digest, metric_key, key, operation_digest) overriding system value values
('1', 'sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'latency:median:ns', 'sha256:e8d735c85d79f3870a5b31d2d8a461b34c31eba8781238c32c360bae6bd20485', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0'),
('2', 'sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:342c1dca4a0867193801c8861b2fc5bb6464d104d906771bc036fd5195a84050', 'latency:median:ns', 'sha256:5f775685b98c2abd13692e146ea3b6c99326dde39a19139e3917bc23ff9a720b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0'),
('3', 'sha256:d77cb1871fb5c28f729c7c7d221c3d7c2dbf2f8754c2e3b2a2e8f173ed0aa3f4', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'latency:median:ns', 'sha256:915a269f250651826e59568debe791d9f61145e7818555ee776002b9279353a5', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0'),
('4', 'sha256:6202f828b782a5b3ab0bfbf5af5475f797ba6a9f0381bab3aa7b11f98dce0218', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'latency:median:ns', NULL, NULL),
('5', 'sha256:870d76c18a5e06fe292fcd515d733c068189b747833fa8300558dc7eaf5eaeb1', 'sha256:683970ea7ae6d764b0b86711c8d9a350914de384ade85b2f6e18f023df111309', 'sha256:740b312ded3976358f9b0a8d559c2f05a0e27624618068645df2951e6d5ef87e', 'latency:median:ns', 'sha256:0c60457866c9809fca4e0fea329b0664ce270d98d236106f2a437ee80b5b0953', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b'),
('6', 'sha256:d577d8bfe74030693da963a7ec1ddfe6e38ed51b3993f3bb3f86c3f9c690a4b1', 'sha256:279e9ea887a6c4192ef9717b969bb92ba2c4c9dc1adbd2bf2a0208ea866e9098', 'sha256:d6694c0e5491fe221705a840365180ecae9f736f8c2b3038fcfde3c7a33cc6ba', 'latency:mean:ns', 'sha256:a0249daf0a69100c60256d2927db7bccb283a01b2dcccbfba8eaa07a6e4e5005', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069'),
('7', 'sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'none', 'sha256:10766085ce19cf6e8659deb870f68d93c56b8375d811a2744c9fa582dbccac38', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0'),
('8', 'sha256:52a625512d64ea2183343872fbc80d56e55349d3628d87b0a734406eb13d9142', 'sha256:4c7e57637b6322432588f78729834fbbb566e19828c85c7c421467ec4b9abab0', 'sha256:93e20258067a2e79d9eefc63032e8758db2afab750e42f24e5bda0f193401ba2', 'latency:mean:ns', 'sha256:39701ff130acf8169e3038e18590f12720ae5177f8b7131aeab42634d9b19e42', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069'),
('9', 'sha256:00903389a1e1798873df91b72c035c816209fe15442b2de4ce4d56d8aa486237', 'sha256:4c7e57637b6322432588f78729834fbbb566e19828c85c7c421467ec4b9abab0', 'sha256:93e20258067a2e79d9eefc63032e8758db2afab750e42f24e5bda0f193401ba2', 'latency:mean:ns', 'sha256:f765bbebed834d7d1d50b23156895e25044db6ee8ed967d2d9eb489cfd178181', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069'),
('10', 'sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700', 'sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0', 'sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f', 'latency:mean:ns', 'sha256:b2f9e63ad291435b1d3c8600d38fc1c873cbaedc0ba1d7a286323da728551d04', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb');

delete from environments;
insert into environments (digest, gpu, manifest) overriding system value values
('sha256:342c1dca4a0867193801c8861b2fc5bb6464d104d906771bc036fd5195a84050', 'NVIDIA H100', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ExecutionEnvironment","metadata":{"name":"machine"},"spec":{"hardware":{"architecture":"sm_100","product":"NVIDIA H100","vendor":"nvidia"},"software":{}}}'),
('sha256:740b312ded3976358f9b0a8d559c2f05a0e27624618068645df2951e6d5ef87e', 'NVIDIA B200', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ExecutionEnvironment","metadata":{"name":"detailed"},"spec":{"hardware":{"architecture":"sm_100","product":"NVIDIA B200","vendor":"nvidia"},"software":{"cudaToolkit":"13.0","driver":"580.1","libraries":{"cudnn":"9","triton":"3.4"}}}}'),
('sha256:93e20258067a2e79d9eefc63032e8758db2afab750e42f24e5bda0f193401ba2', 'NVIDIA B200', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ExecutionEnvironment","metadata":{"name":"nvidia-b200-cuda-13-0-pytorch-2-9-1-cu130-triton-3-5-1","title":"NVIDIA B200 (trace-reported software)"},"spec":{"hardware":{"architecture":"unknown","product":"NVIDIA B200","vendor":"nvidia"},"software":{"cudaToolkit":"13.0","framework":{"name":"pytorch","version":"2.9.1+cu130"},"libraries":{"triton":"3.5.1"}}}}'),
('sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'NVIDIA B200', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ExecutionEnvironment","metadata":{"name":"machine"},"spec":{"hardware":{"architecture":"sm_100","product":"NVIDIA B200","vendor":"nvidia"},"software":{}}}'),
('sha256:d6694c0e5491fe221705a840365180ecae9f736f8c2b3038fcfde3c7a33cc6ba', 'NVIDIA B200', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ExecutionEnvironment","metadata":{"name":"made-up"},"spec":{"hardware":{"architecture":"sm_100","product":"NVIDIA B200","vendor":"nvidia"},"software":{"cudaToolkit":"12.8"}}}'),
('sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f', 'NVIDIA B200', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ExecutionEnvironment","metadata":{"name":"sol-execbench-b200-v1-1","title":"SOL-ExecBench NVIDIA B200, stack v1.1"},"spec":{"hardware":{"architecture":"sm_100","product":"NVIDIA B200","vendor":"nvidia"},"software":{"libraries":{"evaluation_stack":"v1.1"}}}}');

delete from event_topics;
insert into event_topics (topic, position) overriding system value values
('ComparisonGroup:1', '9'),
('ComparisonGroup:1', '25'),
('ComparisonGroup:1', '26'),
('ComparisonGroup:1', '27'),
('ComparisonGroup:1', '28'),
('ComparisonGroup:1', '29'),
('ComparisonGroup:1', '30'),
('ComparisonGroup:1', '31'),
('ComparisonGroup:1', '32'),
('ComparisonGroup:1', '35'),
('ComparisonGroup:1', '36'),
('ComparisonGroup:1', '37'),
('ComparisonGroup:1', '38'),
('ComparisonGroup:1', '39'),
('ComparisonGroup:1', '40'),
('ComparisonGroup:1', '41'),
('ComparisonGroup:1', '42'),
('ComparisonGroup:1', '43'),
('ComparisonGroup:1', '44'),
('ComparisonGroup:1', '45'),
('ComparisonGroup:1', '46'),
('ComparisonGroup:1', '47'),
('ComparisonGroup:1', '48'),
('ComparisonGroup:1', '49'),
('ComparisonGroup:1', '50'),
('ComparisonGroup:1', '51'),
('ComparisonGroup:1', '52'),
('ComparisonGroup:1', '53'),
('ComparisonGroup:1', '54'),
('ComparisonGroup:1', '55'),
('ComparisonGroup:1', '56'),
('ComparisonGroup:1', '57'),
('ComparisonGroup:1', '58'),
('ComparisonGroup:1', '59'),
('ComparisonGroup:1', '60'),
('ComparisonGroup:1', '61'),
('ComparisonGroup:1', '62'),
('ComparisonGroup:1', '63'),
('ComparisonGroup:1', '64'),
('ComparisonGroup:1', '65'),
('ComparisonGroup:1', '66'),
('ComparisonGroup:1', '67'),
('ComparisonGroup:1', '68'),
('ComparisonGroup:1', '69'),
('ComparisonGroup:1', '70'),
('ComparisonGroup:1', '71'),
('ComparisonGroup:1', '72'),
('ComparisonGroup:1', '73'),
('ComparisonGroup:1', '74'),
('ComparisonGroup:1', '75'),
('ComparisonGroup:1', '76'),
('ComparisonGroup:1', '77'),
('ComparisonGroup:1', '78'),
('ComparisonGroup:1', '79'),
('ComparisonGroup:1', '80'),
('ComparisonGroup:1', '81'),
('ComparisonGroup:1', '82'),
('ComparisonGroup:1', '83'),
('ComparisonGroup:1', '84'),
('ComparisonGroup:2', '33'),
('ComparisonGroup:2', '34'),
('ComparisonGroup:2', '81'),
('ComparisonGroup:2', '82'),
('ComparisonGroup:2', '83'),
('ComparisonGroup:3', '81'),
('ComparisonGroup:3', '82'),
('ComparisonGroup:3', '83'),
('ComparisonGroup:4', '81'),
('ComparisonGroup:4', '83'),
('ComparisonGroup:7', '81'),
('ComparisonGroup:7', '82'),
('ComparisonGroup:7', '83'),
('ComparisonGroup:8', '5'),
('ComparisonGroup:9', '6'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '9'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '25'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '26'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '27'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '28'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '29'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '30'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '31'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '32'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '33'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '34'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '35'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '36'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '37'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '38'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '39'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '40'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '41'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '42'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '43'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '44'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '45'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '46'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '47'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '48'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '49'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '50'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '51'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '52'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '53'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '54'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '55'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '56'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '57'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '58'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '59'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '60'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '61'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '62'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '63'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '64'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '65'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '66'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '67'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '68'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '69'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '70'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '71'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '72'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '73'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '74'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '75'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '76'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '77'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '78'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '79'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '80'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '81'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '82'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '83'),
('Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '84'),
('Operation:sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', '5'),
('Operation:sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', '6'),
('Project:sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', '9'),
('Project:sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', '81'),
('Project:sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', '82'),
('Project:sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', '83'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '19'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '35'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '36'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '37'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '51'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '60'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '61'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '81'),
('Project:sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '83'),
('Project:sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7', '5'),
('Project:sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7', '6'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '18'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '24'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '31'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '32'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '42'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '43'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '44'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '48'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '49'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '50'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '59'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '81'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '82'),
('Project:sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '83'),
('Project:sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', '38'),
('Project:sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', '39'),
('Project:sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', '80'),
('Project:sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', '81'),
('Project:sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', '83'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '15'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '20'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '25'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '26'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '27'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '28'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '45'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '46'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '52'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '53'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '54'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '55'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '56'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '57'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '58'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '75'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '81'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '82'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '83'),
('Project:sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '84'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '16'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '21'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '40'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '41'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '62'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '63'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '64'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '65'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '66'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '67'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '68'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '69'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '70'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '71'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '72'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '73'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '74'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '75'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '76'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '77'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '78'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '79'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '81'),
('Project:sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '83'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '17'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '22'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '23'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '29'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '30'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '47'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '81'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '82'),
('Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '83'),
('Run:1', '25'),
('Run:1', '26'),
('Run:1', '27'),
('Run:1', '28'),
('Run:1', '45'),
('Run:1', '46'),
('Run:1', '52'),
('Run:1', '53'),
('Run:1', '54'),
('Run:1', '55'),
('Run:1', '56'),
('Run:1', '57'),
('Run:1', '58'),
('Run:1', '75'),
('Run:1', '81'),
('Run:1', '82'),
('Run:1', '83'),
('Run:1', '84'),
('Run:10', '81'),
('Run:10', '83'),
('Run:14', '81'),
('Run:14', '82'),
('Run:14', '83'),
('Run:15', '5'),
('Run:16', '6'),
('Run:17', '9'),
('Run:17', '81'),
('Run:17', '82'),
('Run:17', '83'),
('Run:2', '29'),
('Run:2', '30'),
('Run:2', '47'),
('Run:2', '81'),
('Run:2', '82'),
('Run:2', '83'),
('Run:3', '31'),
('Run:3', '32'),
('Run:3', '42'),
('Run:3', '43'),
('Run:3', '44'),
('Run:3', '48'),
('Run:3', '49'),
('Run:3', '50'),
('Run:3', '59'),
('Run:3', '81'),
('Run:3', '82'),
('Run:3', '83'),
('Run:4', '35'),
('Run:4', '36'),
('Run:4', '37'),
('Run:4', '51'),
('Run:4', '60'),
('Run:4', '61'),
('Run:4', '81'),
('Run:4', '83'),
('Run:5', '38'),
('Run:5', '39'),
('Run:5', '80'),
('Run:5', '81'),
('Run:5', '83'),
('Run:6', '40'),
('Run:6', '41'),
('Run:6', '62'),
('Run:6', '63'),
('Run:6', '64'),
('Run:6', '65'),
('Run:6', '66'),
('Run:6', '67'),
('Run:6', '68'),
('Run:6', '69'),
('Run:6', '70'),
('Run:6', '71'),
('Run:6', '72'),
('Run:6', '73'),
('Run:6', '74'),
('Run:6', '75'),
('Run:6', '76'),
('Run:6', '77'),
('Run:6', '78'),
('Run:6', '79'),
('Run:6', '81'),
('Run:6', '83'),
('Run:7', '33'),
('Run:7', '34'),
('Run:7', '81'),
('Run:7', '82'),
('Run:7', '83'),
('Run:8', '81'),
('Run:8', '82'),
('Run:8', '83'),
('Run:9', '81'),
('Run:9', '82'),
('Run:9', '83');

delete from events;
insert into events (id, arrival, position, kind, at, actor_id, run_id, subject_id, data, official) overriding system value values
('0255ee52-b1e0-4fc7-8f6d-b958e736d746', '59', '59', 'ATTESTATION_MODERATED', '2026-12-31 08:01:08.631753+00', '1', '3', '5', '{"state": "HIDDEN"}', 'false'),
('04889675-a84f-47fd-86b5-ff1ffa58b2bc', '32', '32', 'EVIDENCE_CHANGED', '2026-12-31 08:01:07.828076+00', NULL, '3', NULL, '{"level": "VERIFIED", "disputed": false}', 'true'),
('0499cce4-7884-444f-9b14-0f261c5222f6', '21', '21', 'CLAIM_DECIDED', '2026-12-31 08:01:07.57797+00', '1', NULL, '2', '{"state": "APPROVED"}', 'false'),
('0a66c9c5-92d7-4acf-8c07-65ec23afc2b8', '47', '47', 'ATTESTATION_POSTED', '2026-12-31 08:01:08.345273+00', '2', '2', '3', '{"type": "REPRODUCED"}', 'false'),
('0e723f41-4135-451f-b9b5-ef50664cd427', '8', '8', 'SUBMISSION_DECIDED', '2026-12-31 08:01:07.178178+00', '1', NULL, '2', '{"state": "ACCEPTED"}', 'true'),
('118590af-266f-49db-ace5-d36c115ee648', '78', '78', 'REPORT_UPDATED', '2026-12-31 08:01:09.137258+00', '1', '6', '2', '{"step": "DISMISSED"}', 'false'),
('1b4ff88c-aff2-4948-9e85-7a7fb6a59166', '72', '72', 'INQUIRY_UPDATED', '2026-12-31 08:01:08.992207+00', '4', '6', '1', '{"step": "ANSWER"}', 'false'),
('1c0a953f-3277-41f8-91d9-bfcbf46d339f', '19', '19', 'CLAIM_OPENED', '2026-12-31 08:01:07.550851+00', '4', NULL, '5', '{}', 'false'),
('1ed6bf80-f9cc-4061-883f-08379d360ab3', '67', '67', 'REPORT_UPDATED', '2026-12-31 08:01:08.881543+00', '1', '6', '1', '{"step": "CLAIMED"}', 'false'),
('24617869-90c0-4ce1-bcdd-2ad225719f7f', '7', '7', 'SUBMISSION_OPENED', '2026-12-31 08:01:06.957393+00', '2', NULL, '2', '{}', 'false'),
('2e282984-80ea-4eed-a5a7-2fd092ab58fb', '70', '70', 'REPORT_UPDATED', '2026-12-31 08:01:08.935854+00', '2', '6', '1', '{"step": "COMMENTED"}', 'false'),
('34a9ca4d-838f-49ea-9007-b9316126ff78', '22', '22', 'CLAIM_DECIDED', '2026-12-31 08:01:07.58688+00', '1', NULL, '3', '{"state": "APPROVED"}', 'false'),
('3550ca4c-6e93-4513-8cea-8b59d7366c53', '65', '65', 'REPORT_OPENED', '2026-12-31 08:01:08.849879+00', '2', '6', '4', '{}', 'false'),
('3748d1f7-14c8-4a49-8944-5b23a79e3b95', '77', '77', 'REPORT_UPDATED', '2026-12-31 08:01:09.119521+00', '1', '6', '1', '{"step": "RESOLVED"}', 'false'),
('3998f199-fd7f-471c-a51b-083d8ed8f7a5', '51', '51', 'ATTESTATION_POSTED', '2026-12-31 08:01:08.417228+00', '3', '4', '6', '{"type": "REPRODUCED"}', 'false'),
('3bfc8923-f7e0-412e-8d35-00f13aacbf9f', '71', '71', 'INQUIRY_UPDATED', '2026-12-31 08:01:08.970985+00', '1', '6', '1', '{"step": "QUESTION"}', 'false'),
('3c4ddd26-7208-4fb5-b2dd-b2efaffb3cd7', '52', '52', 'ATTESTATION_POSTED', '2026-12-31 08:01:08.429936+00', '4', '1', '7', '{"type": "ENVIRONMENT_NOTE"}', 'false'),
('40ac11f9-7f7b-437a-a310-3ff6d3c9e30c', '34', '34', 'EVIDENCE_CHANGED', '2026-12-31 08:01:07.862471+00', NULL, '7', NULL, '{"level": "VERIFIED", "disputed": false}', 'true'),
('40dc75f7-b8e2-41a7-998b-86db4143700c', '84', '84', 'ATTESTATION_POSTED', '2026-12-31 08:01:13.562568+00', '5', '1', '8', '{"type": "REPRODUCED"}', 'false'),
('41180ae2-8f8f-4534-9130-7cda5dfa6c16', '35', '35', 'RERUN_RECORDED', '2026-12-31 08:01:07.881506+00', NULL, '4', NULL, '{"verdict": "NOT_COMPARABLE", "rerun_id": 6}', 'true'),
('43d5fe27-2f1e-4a5b-92d6-1d526208e22b', '26', '26', 'EVIDENCE_CHANGED', '2026-12-31 08:01:07.717242+00', NULL, '1', NULL, '{"level": "VERIFIED", "disputed": false}', 'true'),
('44404ce8-44ce-4038-bf21-a8e32fb7fb26', '12', '12', 'SUBMISSION_OPENED', '2026-12-31 08:01:07.354991+00', '2', NULL, '5', '{}', 'false'),
('4782fc8f-2884-4cea-8dec-e850a78d760b', '76', '76', 'REPLY_POSTED', '2026-12-31 08:01:09.095664+00', '4', '6', '5', '{"attestation_id": null}', 'false'),
('479c26fb-e955-450b-9603-fc84fbbff44b', '37', '37', 'EVIDENCE_CHANGED', '2026-12-31 08:01:07.963176+00', NULL, '4', NULL, '{"level": "VERIFIED", "disputed": false}', 'true'),
('4a04c230-e3f3-43ac-99d4-ab84749ffb63', '17', '17', 'CLAIM_OPENED', '2026-12-31 08:01:07.535311+00', '4', NULL, '3', '{}', 'false'),
('51c8f389-ebfa-4ca3-87dd-b4e727d40383', '57', '57', 'REPLY_MODERATED', '2026-12-31 08:01:08.570826+00', '1', '1', '3', '{"state": "HIDDEN"}', 'false'),
('577f3e8c-50cd-4a32-8b2b-e7c288147d80', '33', '33', 'RERUN_RECORDED', '2026-12-31 08:01:07.852872+00', NULL, '7', NULL, '{"verdict": "AGREES", "rerun_id": 5}', 'true'),
('5ad560a9-a0c4-4adf-bf78-6e46e90cfa18', '61', '61', 'ATTESTATION_MODERATED', '2026-12-31 08:01:08.681098+00', '1', '4', '6', '{"state": "PUBLISHED"}', 'false'),
('5b017464-b18a-4782-a74c-33d7d6afa318', '18', '18', 'CLAIM_OPENED', '2026-12-31 08:01:07.543258+00', '4', NULL, '4', '{}', 'false'),
('64b861c1-03c7-44ec-be8a-80944e582d77', '74', '74', 'RUN_RETRACTED', '2026-12-31 08:01:09.035424+00', '1', '6', NULL, '{}', 'true'),
('66fda71f-641a-4ba7-81d7-b13e0df19069', '75', '75', 'RECORD_CHANGED', '2026-12-31 08:01:09.035487+00', '1', '1', NULL, '{"previous_run_id": 6}', 'true'),
('6747dcd6-d445-4a4f-ad53-db0322d9bd0a', '60', '60', 'ATTESTATION_MODERATED', '2026-12-31 08:01:08.652504+00', '1', '4', '6', '{"state": "HIDDEN"}', 'false'),
('68b4bfed-8b04-4a01-a474-9ded234537eb', '45', '45', 'ATTESTATION_POSTED', '2026-12-31 08:01:08.314428+00', '2', '1', '1', '{"type": "REPRODUCED"}', 'false'),
('68cfb923-c3ae-4cd5-a0b1-a0eefc995df0', '58', '58', 'REPLY_MODERATED', '2026-12-31 08:01:08.604848+00', '2', '1', '4', '{"state": "WITHDRAWN"}', 'false'),
('694bae1c-abc8-4064-8c8d-df22579f7a01', '36', '36', 'RERUN_RECORDED', '2026-12-31 08:01:07.953602+00', NULL, '4', NULL, '{"verdict": "AGREES", "rerun_id": 7}', 'true'),
('6a5452c2-4392-4aed-b871-c02e3adb81d8', '42', '42', 'EVIDENCE_CHANGED', '2026-12-31 08:01:08.055505+00', '1', '3', NULL, '{"level": "REPRODUCIBLE", "disputed": false}', 'true'),
('6bf84e6d-ce7d-457b-800b-1d730a022f12', '53', '53', 'REPLY_POSTED', '2026-12-31 08:01:08.469775+00', '4', '1', '1', '{"attestation_id": 1}', 'false'),
('6e723476-8bea-45a6-a5a7-ee44237a4441', '83', '83', 'ADVISORY_WITHDRAWN', '2026-12-31 08:01:10.524134+00', '1', NULL, '1', '{}', 'true'),
('6f135af7-8785-40ab-8b28-977999a75a84', '13', '13', 'SUBMISSION_OPENED', '2026-12-31 08:01:07.374993+00', '2', NULL, '6', '{}', 'false'),
('726782bc-c36d-4c6f-91a0-511222e3e6b6', '30', '30', 'EVIDENCE_CHANGED', '2026-12-31 08:01:07.773922+00', NULL, '2', NULL, '{"level": "REPRODUCIBLE", "disputed": true}', 'true'),
('7519e1d4-1bd4-47cc-9e7f-d6b9f4a08000', '25', '25', 'RERUN_RECORDED', '2026-12-31 08:01:07.707834+00', NULL, '1', NULL, '{"verdict": "AGREES", "rerun_id": 1}', 'true'),
('7b8f952d-7457-4640-becb-1fd202e07cc4', '3', '3', 'SUBMISSION_OPENED', '2026-12-31 08:01:06.586516+00', '2', NULL, '1', '{}', 'false'),
('7ceeea37-7ea2-47a0-a058-c72a21038f25', '81', '81', 'ADVISORY_ISSUED', '2026-12-31 08:01:09.186762+00', '1', NULL, '1', '{}', 'true'),
('7fb261de-108a-4cc9-8085-cff7319fc3f5', '69', '69', 'REPORT_UPDATED', '2026-12-31 08:01:08.918434+00', '1', '6', '1', '{"step": "COMMENTED"}', 'false'),
('81c09cde-bfeb-4e96-ae17-99ed88790103', '48', '48', 'ATTESTATION_POSTED', '2026-12-31 08:01:08.366249+00', '2', '3', '4', '{"type": "ENVIRONMENT_NOTE"}', 'false'),
('83074fc0-3017-48bb-9e3e-6ad6e0854334', '24', '24', 'CLAIM_DECIDED', '2026-12-31 08:01:07.612494+00', '1', NULL, '4', '{"state": "REJECTED"}', 'false'),
('856b7f6a-5b22-49b7-91c8-3818728a8ff4', '28', '28', 'EVIDENCE_CHANGED', '2026-12-31 08:01:07.740516+00', NULL, '1', NULL, '{"level": "REPLICATED", "disputed": false}', 'true'),
('864062a6-71a3-44bf-a928-89df660b09a8', '82', '82', 'ADVISORY_ISSUED', '2026-12-31 08:01:09.202433+00', '1', NULL, '2', '{}', 'true'),
('8936cc0f-ed45-4721-9800-ce016f55a30a', '10', '10', 'SUBMISSION_OPENED', '2026-12-31 08:01:07.311375+00', '2', NULL, '3', '{}', 'false'),
('90341c84-cf2e-44d3-8b39-0063b11b4650', '5', '5', 'RUN_PUBLISHED', '2026-12-31 08:01:06.864582+00', '1', '15', NULL, '{}', 'true'),
('98011ce0-7db6-4e4d-946a-6e6091751261', '85', NULL, 'IMPORT_FINISHED', '2026-12-31 08:01:18.887741+00', NULL, NULL, NULL, '{"added_runs": 3}', 'true'),
('a5306f04-548e-4d46-92f0-c2d58e211caa', '41', '41', 'EVIDENCE_CHANGED', '2026-12-31 08:01:08.023197+00', NULL, '6', NULL, '{"level": "REPRODUCIBLE", "disputed": true}', 'true'),
('a5a2dd03-915f-479c-bb0e-36fea4075f52', '64', '64', 'REPORT_OPENED', '2026-12-31 08:01:08.79494+00', '2', '6', '3', '{}', 'false'),
('ab91411e-48b9-4c82-9110-5474822fa3da', '49', '49', 'ATTESTATION_MODERATED', '2026-12-31 08:01:08.382575+00', '2', '3', '4', '{"state": "WITHDRAWN"}', 'false'),
('b2e95de0-1ec4-4d99-8ced-16a822e27ca6', '38', '38', 'RERUN_RECORDED', '2026-12-31 08:01:07.981503+00', NULL, '5', NULL, '{"verdict": "BETTER", "rerun_id": 8}', 'true'),
('b51a0a04-7525-48d5-b306-62738d7dae7e', '56', '56', 'REPLY_POSTED', '2026-12-31 08:01:08.5461+00', '2', '1', '4', '{"attestation_id": 1}', 'false'),
('bd0929b9-ffb1-406f-8221-e08e9afff7c0', '9', '9', 'RUN_PUBLISHED', '2026-12-31 08:01:07.178286+00', '1', '17', NULL, '{}', 'true'),
('bf5a8ddb-f549-4ecc-9c7b-3dabd0269628', '80', '80', 'RUN_SUPERSEDED', '2026-12-31 08:01:09.17219+00', '1', '5', NULL, '{"replacement_run_id": 4}', 'true'),
('bf65c2d7-ec8a-49f3-9ba1-d27b1cdad8b8', '62', '62', 'REPORT_OPENED', '2026-12-31 08:01:08.719084+00', '2', '6', '1', '{}', 'false'),
('c15de9fa-1111-4d37-ba11-a415707262a8', '2', '2', 'IMPORT_FINISHED', '2026-12-31 08:01:06.343824+00', NULL, NULL, NULL, '{"added_runs": 0}', 'true'),
('c2aab886-2634-4670-964d-c69148c6f86d', '14', '14', 'SUBMISSION_DECIDED', '2026-12-31 08:01:07.388979+00', '1', NULL, '3', '{"state": "REJECTED"}', 'true'),
('c57cee8f-8abc-4ac0-8e81-0fce970d25fa', '50', '50', 'ATTESTATION_POSTED', '2026-12-31 08:01:08.405137+00', '3', '3', '5', '{"type": "COULD_NOT_REPRODUCE"}', 'false'),
('c621a9f9-a53d-45cb-b680-c57e576949f4', '39', '39', 'EVIDENCE_CHANGED', '2026-12-31 08:01:07.992492+00', NULL, '5', NULL, '{"level": "VERIFIED", "disputed": false}', 'true'),
('c9e39e74-12c7-4c11-a541-6a87b7a90c0b', '27', '27', 'RERUN_RECORDED', '2026-12-31 08:01:07.729724+00', NULL, '1', NULL, '{"verdict": "AGREES", "rerun_id": 2}', 'true'),
('cd576393-b10d-4c91-87c9-a8ff48f41aa7', '40', '40', 'RERUN_RECORDED', '2026-12-31 08:01:08.01147+00', NULL, '6', NULL, '{"verdict": "FAILED", "rerun_id": 9}', 'true'),
('cddb8660-3544-4beb-846f-0533fc031bd6', '11', '11', 'SUBMISSION_OPENED', '2026-12-31 08:01:07.341693+00', '2', NULL, '4', '{}', 'false'),
('ce63d536-8456-4bc5-9cf7-fdf705822e98', '23', '23', 'CLAIM_DECIDED', '2026-12-31 08:01:07.599699+00', '1', NULL, '3', '{"state": "REVOKED"}', 'false'),
('d16c5e4c-4ef5-467e-ad8b-a17e6c240500', '66', '66', 'REPORT_OPENED', '2026-12-31 08:01:08.862684+00', '2', '6', '5', '{}', 'false'),
('dc824c5e-d1f7-44ee-b82b-131642fe0ac9', '29', '29', 'RERUN_RECORDED', '2026-12-31 08:01:07.758205+00', NULL, '2', NULL, '{"verdict": "WORSE", "rerun_id": 3}', 'true'),
('dde1efc0-2fc4-45d0-9e0f-a7bd7d1ae05a', '15', '15', 'CLAIM_OPENED', '2026-12-31 08:01:07.5117+00', '4', NULL, '1', '{}', 'false'),
('df8a4ea8-a16a-4e80-9c25-02cafd6dba8f', '79', '79', 'REPORT_UPDATED', '2026-12-31 08:01:09.152578+00', '2', '6', '3', '{"step": "WITHDRAWN"}', 'false'),
('e410c41d-7857-4359-b9d1-cca0765f273e', '63', '63', 'REPORT_OPENED', '2026-12-31 08:01:08.769888+00', '2', '6', '2', '{}', 'false'),
('e821b3f5-0e82-4b7a-bdd8-bec45f502b3e', '1', '1', 'IMPORT_FINISHED', '2026-12-31 08:01:04.846923+00', NULL, NULL, NULL, '{"added_runs": 14}', 'true'),
('ebf31584-4151-46a6-b13a-8ed6f2b6597b', '20', '20', 'CLAIM_DECIDED', '2026-12-31 08:01:07.56687+00', '1', NULL, '1', '{"state": "APPROVED"}', 'false'),
('ec025669-90fa-40d1-b61f-5382454c8604', '54', '54', 'REPLY_POSTED', '2026-12-31 08:01:08.496983+00', '2', '1', '2', '{"attestation_id": 1}', 'false'),
('ef1b43a0-b496-4a02-bd7f-4c1191e5e7ca', '31', '31', 'RERUN_RECORDED', '2026-12-31 08:01:07.807292+00', NULL, '3', NULL, '{"verdict": "AGREES", "rerun_id": 4}', 'true'),
('f1108e84-641f-477e-88f9-95c466f8d33d', '4', '4', 'SUBMISSION_DECIDED', '2026-12-31 08:01:06.864522+00', '1', NULL, '1', '{"state": "ACCEPTED"}', 'true'),
('f1fd7c3f-080d-43b2-b2bc-ebccb437cd6a', '68', '68', 'REPORT_UPDATED', '2026-12-31 08:01:08.896907+00', '1', '6', '4', '{"step": "CLAIMED"}', 'false'),
('f45a4ae5-5be6-4613-8e64-dedb22548142', '43', '43', 'RERUN_RECORDED', '2026-12-31 08:01:08.256716+00', NULL, '3', NULL, '{"verdict": "AGREES", "rerun_id": 10}', 'true'),
('f560dca9-3add-497b-b042-dfe5ff23d1d6', '6', '6', 'RUN_PUBLISHED', '2026-12-31 08:01:06.864607+00', '1', '16', NULL, '{}', 'true'),
('f59de7da-de85-46f1-9919-249137640119', '46', '46', 'ATTESTATION_POSTED', '2026-12-31 08:01:08.333076+00', '3', '1', '2', '{"type": "REGRESSION_OBSERVED"}', 'false'),
('f78118b1-196b-4253-b9e2-8add7bf3654e', '16', '16', 'CLAIM_OPENED', '2026-12-31 08:01:07.527091+00', '4', NULL, '2', '{}', 'false'),
('f826ae81-2650-4346-9268-68284e05371a', '44', '44', 'EVIDENCE_CHANGED', '2026-12-31 08:01:08.268146+00', NULL, '3', NULL, '{"level": "VERIFIED", "disputed": false}', 'true'),
('f8ada616-9901-4585-894f-e9bd1d02b947', '73', '73', 'REPORT_UPDATED', '2026-12-31 08:01:09.029587+00', '1', '6', '1', '{"step": "RUN_RETRACTED"}', 'false'),
('fe4ebcb3-17fc-4a24-ab95-f717253e933f', '55', '55', 'REPLY_POSTED', '2026-12-31 08:01:08.528719+00', '4', '1', '3', '{"attestation_id": 1}', 'false');

delete from evidence_changes;
insert into evidence_changes (id, run_id, publication, level, disputed, rerun_id, reason) overriding system value values
('1', '1', '1', 'REPRODUCIBLE', 'false', NULL, 'The workload, the implementation''s source, and logs or raw samples are all available.'),
('2', '2', '1', 'REPRODUCIBLE', 'false', NULL, 'The workload, the implementation''s source, and logs or raw samples are all available.'),
('3', '3', '1', 'REPRODUCIBLE', 'false', NULL, 'The workload, the implementation''s source, and logs or raw samples are all available.'),
('4', '4', '1', 'REPRODUCIBLE', 'false', NULL, 'The workload, the implementation''s source, and logs or raw samples are all available.'),
('5', '5', '1', 'REPRODUCIBLE', 'false', NULL, 'The workload, the implementation''s source, and logs or raw samples are all available.'),
('6', '6', '1', 'REPRODUCIBLE', 'false', NULL, 'The workload, the implementation''s source, and logs or raw samples are all available.'),
('7', '1', '11', 'VERIFIED', 'false', '1', 'A controlled rerun confirms the run.'),
('8', '1', '12', 'REPLICATED', 'false', '2', 'Runners of two different operators confirm the run.'),
('9', '2', '13', 'REPRODUCIBLE', 'true', '3', 'The newest controlled rerun contradicts the run.'),
('10', '3', '14', 'VERIFIED', 'false', '4', 'A controlled rerun confirms the run.'),
('11', '7', '15', 'VERIFIED', 'false', '5', 'A controlled rerun confirms the run.'),
('12', '4', '19', 'VERIFIED', 'false', '7', 'A controlled rerun confirms the run.'),
('13', '5', '20', 'VERIFIED', 'false', '8', 'A controlled rerun confirms the run.'),
('14', '6', '21', 'REPRODUCIBLE', 'true', '9', 'The newest controlled rerun contradicts the run.'),
('15', '3', '22', 'REPRODUCIBLE', 'false', NULL, 'The runner runner-c was revoked, which voids its reruns.'),
('16', '3', '24', 'VERIFIED', 'false', '10', 'A controlled rerun confirms the run.');

delete from follows;
insert into follows (user_id, topic, since) overriding system value values
('2', 'ComparisonGroup:1', '2026-12-31 08:01:07.482163+00'),
('2', 'Operation:sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '2026-12-31 08:01:07.459041+00'),
('2', 'Run:1', '2026-12-31 08:01:07.444016+00');

delete from form_state;
insert into form_state (key_hash, content, quota, expires_at) overriding system value values
(E'\\x10d01efe6889431850e159ee2d48e3e8f24df0004469263812109db9a5cbf911', E'\\xb9b3049469ec5c5a7fd3e08847e69d6ccd831250bae819cc7e43bf9f906306ed8d866cc8093b4865d636ad52165539f96e47973eb77de8854d31ee529f04b1181beed6141dbffb55953f27edb69f32eb75674502db93246c926831a19bdbd1ed0875a8888647c8bad9f43303bb200a59f9a7a47479f10dcc4b391ea2843c7cf84ee2f42fdf58334b630231ad2cd1935260fcc3842be94a4c25d93396eba7b82011489b0fd3e5156acc14216736c3d8e0b52d3194ee520879943f937ed5b6b19545ef6ab2c4ff6985', '0', '2027-01-01 08:01:15.856032+00');

delete from group_facts;
insert into group_facts (group_id, operation_digest, gpu, suite, cases, shape_key, offers) overriding system value values
('1', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'NVIDIA B200', 'false', '[{"rows": 1024}]', '020000000000400', E'{"REPLICATED[null, \\"cuda\\", true]","REPORTED[null, \\"cuda\\", true]","REPORTED[null, null, false]","REPRODUCIBLE[null, \\"cuda\\", true]","VERIFIED[null, \\"cuda\\", true]"}'),
('2', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'NVIDIA H100', 'false', '[{"rows": 1024}]', '020000000000400', '{"VERIFIED[null, null, false]"}'),
('3', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'NVIDIA B200', 'true', '[{"rows": 256}, {"rows": 1024}]', '120000000000100', '{"REPORTED[null, null, false]"}'),
('5', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'NVIDIA B200', 'false', '[{"rows": 8589934592}]', '020000200000000', E'{"REPORTED[\\"MIT\\", \\"cuda\\", true]"}'),
('6', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'NVIDIA B200', 'true', '[{"m": 8, "n": 64, "half": 32}, {"m": 16, "n": 64, "half": 32}]', '120000000000008', '{"REPORTED[null, null, false]"}'),
('8', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'NVIDIA B200', 'false', '[{"m": 8, "n": 64, "half": 32}]', '020000000000008', E'{"REPORTED[null, \\"triton\\", true]"}'),
('9', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'NVIDIA B200', 'false', '[{"m": 16, "n": 64, "half": 32}]', '020000000000010', E'{"REPORTED[null, \\"triton\\", true]"}'),
('10', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'NVIDIA B200', 'true', '[{"d": 64, "n_rows": 1}, {"d": 64, "n_rows": 4}]', '120000000000001', E'{"REPORTED[null, \\"unknown\\", false]"}');

delete from group_orders;
insert into group_orders (group_id, shape, rivals, latest_record) overriding system value values
('1', '0scale  scale sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0020000000000400', '-6', '-1798704069011000'),
('2', '0scale  scale sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0020000000000400', '-1', '-1772366400000000'),
('3', '0scale  scale sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0120000000000100', '-1', '-1772366400000000'),
('4', '1', '-1', '-1772366400000000'),
('5', '0scale  scale-again sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b020000200000000', '-2', '-1772452800120000'),
('6', '0element-wise 20000000000040 scale-rows-n64 sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069120000000000008', '-1', '-1769904000000000'),
('7', '0scale  scale sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0020000000000400', '0', '4611686018427387904'),
('8', '0element-wise 20000000000040 scale-rows-n64 sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069020000000000008', '-1', '-1798704066603000'),
('9', '0element-wise 20000000000040 scale-rows-n64 sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069020000000000010', '-1', '-1798704066603000'),
('10', '0normalization 20000000000040 scale sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb120000000000001', '-3', '-1772539200000000');

delete from group_sources;
insert into group_sources (group_id, source) overriding system value values
('1', 'community'),
('7', 'made-up'),
('8', 'community'),
('9', 'community'),
('10', 'sol-execbench');

delete from group_standings;
insert into group_standings (group_id, gpu, run_count, view_sizes, leader_id, leader_value, publication) overriding system value values
('1', 'NVIDIA B200', '8', '{6,4,3,1,6,4,3,1}', '1', '1000', '26'),
('2', 'NVIDIA H100', '1', '{1,1,1,0,1,1,1,0}', '7', '7000', '15'),
('3', 'NVIDIA B200', '1', '{1,0,0,0,1,0,0,0}', '8', '900', '1'),
('4', 'NVIDIA B200', '1', '{1,0,0,0,1,0,0,0}', '10', '800', '1'),
('5', 'NVIDIA B200', '2', '{2,0,0,0,1,0,0,0}', '12', '2999999999', '1'),
('6', 'NVIDIA B200', '1', '{1,0,0,0,1,0,0,0}', '13', '4000', '1'),
('7', 'NVIDIA B200', '1', '{0,0,0,0,0,0,0,0}', NULL, NULL, '1'),
('8', 'NVIDIA B200', '1', '{1,0,0,0,1,0,0,0}', '15', '10000', '3'),
('9', 'NVIDIA B200', '1', '{1,0,0,0,1,0,0,0}', '16', '10000', '3'),
('10', 'NVIDIA B200', '3', '{3,0,0,0,3,0,0,0}', '20', '10000', '30');

delete from history_entries;
insert into history_entries (at, step, number, kind, actor, subjects) overriding system value values
('2026-12-31 08:00:59.639+00', '0', '1', 'role.grant', 'operator', '{User:1,AuditEvent:1}'),
('2026-12-31 08:00:59.655+00', '0', '2', 'token.create', 'operator', '{User:1,AuditEvent:2}'),
('2026-12-31 08:01:04.847+00', '0', '3', 'catalog.import', 'operator', '{Publication:1,AuditEvent:3}'),
('2026-12-31 08:01:06.344+00', '0', '4', 'catalog.import', 'operator', '{Publication:2,AuditEvent:4}'),
('2026-12-31 08:01:06.865+00', '0', '5', 'submission.accept', 'User:1', '{Submission:1,User:1,AuditEvent:5}'),
('2026-12-31 08:01:07.18+00', '0', '6', 'submission.accept', 'User:1', '{Submission:2,User:1,AuditEvent:6}'),
('2026-12-31 08:01:07.246+00', '0', '7', 'artifact.withhold', 'User:1', '{Artifact:sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92,User:1,AuditEvent:7}'),
('2026-12-31 08:01:07.277+00', '0', '8', 'artifact.restore', 'User:1', '{Artifact:sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92,User:1,AuditEvent:8}'),
('2026-12-31 08:01:07.389+00', '0', '9', 'submission.reject', 'User:1', '{Submission:3,User:1,AuditEvent:9}'),
('2026-12-31 08:01:07.567+00', '0', '10', 'claim.approve', 'User:1', '{ProjectClaim:1,User:1,AuditEvent:10}'),
('2026-12-31 08:01:07.578+00', '0', '11', 'claim.approve', 'User:1', '{ProjectClaim:2,User:1,AuditEvent:11}'),
('2026-12-31 08:01:07.587+00', '0', '12', 'claim.approve', 'User:1', '{ProjectClaim:3,User:1,AuditEvent:12}'),
('2026-12-31 08:01:07.6+00', '0', '13', 'claim.revoke', 'User:1', '{ProjectClaim:3,User:1,AuditEvent:13}'),
('2026-12-31 08:01:07.612+00', '0', '14', 'claim.reject', 'User:1', '{ProjectClaim:4,User:1,AuditEvent:14}'),
('2026-12-31 08:01:07.625+00', '0', '15', 'project.rename', 'User:1', '{Project:sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045,User:1,AuditEvent:15}'),
('2026-12-31 08:01:07.65+00', '0', '16', 'runner.register', 'User:1', '{Runner:1,User:1,AuditEvent:16}'),
('2026-12-31 08:01:07.667+00', '0', '17', 'runner.register', 'User:1', '{Runner:2,User:1,AuditEvent:17}'),
('2026-12-31 08:01:07.681+00', '0', '18', 'runner.register', 'User:1', '{Runner:3,User:1,AuditEvent:18}'),
('2026-12-31 08:01:07.701+00', '1', '1', 'rerun.record', 'Runner:1', '{Run:sha256:32f4ad8eef63386a269ae3eb1bcb0301d67909294c79f9d4c34b84555b7e38c6,Runner:1}'),
('2026-12-31 08:01:07.717+00', '2', '7', 'level.change', 'Runner:1', '{Run:sha256:32f4ad8eef63386a269ae3eb1bcb0301d67909294c79f9d4c34b84555b7e38c6,Runner:1}'),
('2026-12-31 08:01:07.726+00', '1', '2', 'rerun.record', 'Runner:2', '{Run:sha256:32f4ad8eef63386a269ae3eb1bcb0301d67909294c79f9d4c34b84555b7e38c6,Runner:2}'),
('2026-12-31 08:01:07.74+00', '2', '8', 'level.change', 'Runner:2', '{Run:sha256:32f4ad8eef63386a269ae3eb1bcb0301d67909294c79f9d4c34b84555b7e38c6,Runner:2}'),
('2026-12-31 08:01:07.755+00', '1', '3', 'rerun.record', 'Runner:1', '{Run:sha256:c736236c114cdc7d7a74b79c061e14869ce56b56392ecf4b99213c033857a143,Runner:1}'),
('2026-12-31 08:01:07.774+00', '2', '9', 'level.change', 'Runner:1', '{Run:sha256:c736236c114cdc7d7a74b79c061e14869ce56b56392ecf4b99213c033857a143,Runner:1}'),
('2026-12-31 08:01:07.8+00', '1', '4', 'rerun.record', 'Runner:3', '{Run:sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8,Runner:3}'),
('2026-12-31 08:01:07.829+00', '2', '10', 'level.change', 'Runner:3', '{Run:sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8,Runner:3}'),
('2026-12-31 08:01:07.847+00', '1', '5', 'rerun.record', 'Runner:1', '{Run:sha256:26be0a35b3721072a27a5e5ef439050a1060265dfabbbcee352dd317c854542b,Runner:1}'),
('2026-12-31 08:01:07.864+00', '2', '11', 'level.change', 'Runner:1', '{Run:sha256:26be0a35b3721072a27a5e5ef439050a1060265dfabbbcee352dd317c854542b,Runner:1}'),
('2026-12-31 08:01:07.877+00', '1', '6', 'rerun.record', 'Runner:1', '{Run:sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970,Runner:1}'),
('2026-12-31 08:01:07.917+00', '0', '19', 'protocol.set_tolerance', 'User:1', '{Protocol:sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c,User:1,AuditEvent:19}'),
('2026-12-31 08:01:07.934+00', '0', '20', 'protocol.set_tolerance', 'User:1', '{Protocol:sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c,User:1,AuditEvent:20}'),
('2026-12-31 08:01:07.948+00', '1', '7', 'rerun.record', 'Runner:2', '{Run:sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970,Runner:2}'),
('2026-12-31 08:01:07.963+00', '2', '12', 'level.change', 'Runner:2', '{Run:sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970,Runner:2}'),
('2026-12-31 08:01:07.978+00', '1', '8', 'rerun.record', 'Runner:2', '{Run:sha256:3301186f1c60caf36ce4578ec1c984b8bb9774d5ab7d983f27f0f25bae4c889f,Runner:2}'),
('2026-12-31 08:01:07.992+00', '2', '13', 'level.change', 'Runner:2', '{Run:sha256:3301186f1c60caf36ce4578ec1c984b8bb9774d5ab7d983f27f0f25bae4c889f,Runner:2}'),
('2026-12-31 08:01:08.006+00', '1', '9', 'rerun.record', 'Runner:2', '{Run:sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0,Runner:2}'),
('2026-12-31 08:01:08.024+00', '2', '14', 'level.change', 'Runner:2', '{Run:sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0,Runner:2}'),
('2026-12-31 08:01:08.053+00', '0', '21', 'runner.revoke', 'User:1', '{Runner:3,User:1,AuditEvent:21}'),
('2026-12-31 08:01:08.057+00', '2', '15', 'level.change', 'Runner:3', '{Run:sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8,Runner:3}'),
('2026-12-31 08:01:08.074+00', '0', '22', 'runner.register', 'User:1', '{Runner:4,User:1,AuditEvent:22}'),
('2026-12-31 08:01:08.095+00', '0', '23', 'rerun.request', 'User:1', '{Run:sha256:c736236c114cdc7d7a74b79c061e14869ce56b56392ecf4b99213c033857a143,User:1,AuditEvent:23}'),
('2026-12-31 08:01:08.112+00', '0', '24', 'rerun.request', 'User:1', '{Run:sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8,User:1,AuditEvent:24}'),
('2026-12-31 08:01:08.25+00', '1', '10', 'rerun.record', 'Runner:4', '{Run:sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8,Runner:4}'),
('2026-12-31 08:01:08.269+00', '2', '16', 'level.change', 'Runner:4', '{Run:sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8,Runner:4}'),
('2026-12-31 08:01:08.288+00', '0', '25', 'rerun.request', 'User:1', '{Run:sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970,User:1,AuditEvent:25}'),
('2026-12-31 08:01:08.573+00', '0', '26', 'reply.hide', 'User:1', '{Reply:3,User:1,AuditEvent:26}'),
('2026-12-31 08:01:08.634+00', '0', '27', 'attestation.hide', 'User:1', '{Attestation:5,User:1,AuditEvent:27}'),
('2026-12-31 08:01:08.654+00', '0', '28', 'attestation.hide', 'User:1', '{Attestation:6,User:1,AuditEvent:28}'),
('2026-12-31 08:01:08.682+00', '0', '29', 'attestation.restore', 'User:1', '{Attestation:6,User:1,AuditEvent:29}'),
('2026-12-31 08:01:08.881+00', '0', '30', 'report.claim', 'User:1', '{IssueReport:1,User:1,AuditEvent:30}'),
('2026-12-31 08:01:08.897+00', '0', '31', 'report.claim', 'User:1', '{IssueReport:4,User:1,AuditEvent:31}'),
('2026-12-31 08:01:08.919+00', '0', '32', 'report.comment', 'User:1', '{IssueReport:1,User:1,AuditEvent:32}'),
('2026-12-31 08:01:08.972+00', '0', '33', 'report.ask', 'User:1', '{IssueReport:4,User:1,AuditEvent:33}'),
('2026-12-31 08:01:09.029+00', '0', '34', 'report.cite', 'User:1', '{IssueReport:1,User:1,AuditEvent:34}'),
('2026-12-31 08:01:09.032+00', '0', '35', 'run.retract', 'User:1', '{Run:sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0,User:1,AuditEvent:35}'),
('2026-12-31 08:01:09.12+00', '0', '36', 'report.resolve', 'User:1', '{IssueReport:1,User:1,AuditEvent:36}'),
('2026-12-31 08:01:09.137+00', '0', '37', 'report.dismiss', 'User:1', '{IssueReport:2,User:1,AuditEvent:37}'),
('2026-12-31 08:01:09.17+00', '0', '38', 'run.supersede', 'User:1', '{Run:sha256:3301186f1c60caf36ce4578ec1c984b8bb9774d5ab7d983f27f0f25bae4c889f,User:1,AuditEvent:38}'),
('2026-12-31 08:01:09.187+00', '0', '39', 'advisory.issue', 'User:1', '{Advisory:1,User:1,AuditEvent:39}'),
('2026-12-31 08:01:09.202+00', '0', '40', 'advisory.issue', 'User:1', '{Advisory:2,User:1,AuditEvent:40}'),
('2026-12-31 08:01:10.215+00', '0', '41', 'webhook.add', 'operator', '{Webhook:1,AuditEvent:41}'),
('2026-12-31 08:01:10.524+00', '0', '42', 'advisory.withdraw', 'User:1', '{Advisory:1,User:1,AuditEvent:42}'),
('2026-12-31 08:01:11.926+00', '0', '43', 'role.grant', 'User:1', '{User:2,User:1,AuditEvent:43}'),
('2026-12-31 08:01:11.94+00', '0', '44', 'role.grant', 'User:1', '{User:2,User:1,AuditEvent:44}'),
('2026-12-31 08:01:12.007+00', '0', '45', 'role.revoke', 'User:1', '{User:2,User:1,AuditEvent:45}'),
('2026-12-31 08:01:12.026+00', '0', '46', 'user.suspend', 'User:1', '{User:3,User:1,AuditEvent:46}'),
('2026-12-31 08:01:12.046+00', '0', '47', 'user.reinstate', 'User:1', '{User:3,User:1,AuditEvent:47}'),
('2026-12-31 08:01:12.059+00', '0', '48', 'user.suspend', 'User:1', '{User:3,User:1,AuditEvent:48}'),
('2026-12-31 08:01:12.076+00', '0', '49', 'token.create', 'User:1', '{User:1,User:1,AuditEvent:49}'),
('2026-12-31 08:01:13.604+00', '0', '50', 'user.delete', 'User:5', '{User:5,User:5,AuditEvent:50}'),
('2026-12-31 08:01:15.494+00', '0', '51', 'sign_in_link.create', 'operator', '{User:8,AuditEvent:51}'),
('2026-12-31 08:01:18.888+00', '0', '52', 'catalog.import', 'operator', '{Publication:30,AuditEvent:52}');

delete from idempotency_keys;
insert into idempotency_keys (user_id, action, key, request_hash, result_id) overriding system value values
('2', 'attestations', 'first', E'\\x95b25d6113feb902cf9831571c504b57711d3f87ed24792f4fb0e2c352f01e3e', '1');

delete from identity_key;
insert into identity_key (only_row, key) overriding system value values
('true', E'\\x85622c18dfa34fb5bb331259953c57554b3848a598dc4d0f823ae2f3b17079d7');

delete from implementation_displays;
insert into implementation_displays (digest, project_digest, operation_digest, source_available, name, title, language, license, revision, repository, commit) overriding system value values
('sha256:00c7c30daa1de77eb2c488ebb7935c33421f50f7584cc015b074422e9fe4cf3d', 'sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', 'run-3', 'run-3', 'cuda', NULL, 'run-3', 'https://example.org/kernels', NULL),
('sha256:0a62434030538078e7454a6b073f46bf53715fefff8dbba13ad8c7443c86e79f', 'sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'true', 'detailed-0', 'detailed-0', 'cuda', 'MIT', '0', 'https://example.org/detailed', 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'),
('sha256:11c73cb4e638a2e17558d99a95969dc5e43ca840c0d3617a847a0e40baff2560', 'sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', 'run-5', 'run-5', 'cuda', NULL, 'run-5', 'https://example.org/kernels', NULL),
('sha256:121b751b96c86b64a48712671148a198e0b7dc8b67778e0bd69a86bb8c43ff9a', 'sha256:23af10039563d4badd8dedadc8080ba5b6babe1f8f029bdc6bd31ea8b1125d4b', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'false', 'entrant-2', 'entrant-2 · 001_scale', 'unknown', NULL, 'submission-2', NULL, NULL),
('sha256:387477fa245a97b0d7a5f72b4aa11f908ec53d1d9c78bb3df9a1ceaaadb3846f', 'sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', 'run-4', 'run-4', 'cuda', NULL, 'run-4', 'https://example.org/kernels', NULL),
('sha256:432fa7489b0ea0eb01ac69e62b3ad3933ec5e929764e51c3ba35ecd829478294', 'sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'true', 'detailed-1', 'detailed-1', 'cuda', 'MIT', '1', 'https://example.org/detailed', 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'),
('sha256:68f11d33650b0d7d7a9b082cf75237f5b0743982f8f4649c2c8b6d13c97ad9a9', 'sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', 'run-1', 'run-1', 'cuda', NULL, 'run-1', 'https://example.org/kernels', NULL),
('sha256:75caf6453889b6ac131edf03850ab1b7a0f5df10610e8e0f387ebc017443039f', 'sha256:b09f072ab8806623c87fff2932a2ae4290c5391745b39ee7c22684194b819d2b', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'false', 'entrant-3', 'entrant-3 · 001_scale', 'unknown', NULL, 'submission-3', NULL, NULL),
('sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7', 'sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', 'submitted', 'submitted', 'cuda', NULL, 'submitted', 'https://example.org/kernels', NULL),
('sha256:ca3dafd1c6b1bf76fcd0f4bd6116b9597759264dc2bce7c53ab4ffa0144a955f', 'sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', 'run-2', 'run-2', 'cuda', NULL, 'run-2', 'https://example.org/kernels', NULL),
('sha256:cbe290f939b5a4a0040324b037d94ee57045ec9ba2254c209d9dfa22bb5ff1ef', 'sha256:ba548985fc3859ab87b6989fdf1c1b3fff7756573dab2a22e81d99cad02814b1', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'false', 'entrant-1', 'entrant-1 · 001_scale', 'unknown', NULL, 'submission-1', NULL, NULL),
('sha256:e4447442437a589bc50da4a812653048d749be6898decdf9ffe3fa58a474adca', 'sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', 'run-0', 'run-0', 'cuda', NULL, 'run-0', 'https://example.org/kernels', NULL),
('sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', 'sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'true', 'tiled', 'tiled', 'triton', NULL, 'tiled', NULL, NULL);

delete from implementation_facts;
insert into implementation_facts (implementation_digest, traits) overriding system value values
('sha256:00c7c30daa1de77eb2c488ebb7935c33421f50f7584cc015b074422e9fe4cf3d', '[null, "cuda", true]'),
('sha256:0a62434030538078e7454a6b073f46bf53715fefff8dbba13ad8c7443c86e79f', '["MIT", "cuda", true]'),
('sha256:11c73cb4e638a2e17558d99a95969dc5e43ca840c0d3617a847a0e40baff2560', '[null, "cuda", true]'),
('sha256:121b751b96c86b64a48712671148a198e0b7dc8b67778e0bd69a86bb8c43ff9a', '[null, "unknown", false]'),
('sha256:387477fa245a97b0d7a5f72b4aa11f908ec53d1d9c78bb3df9a1ceaaadb3846f', '[null, "cuda", true]'),
('sha256:432fa7489b0ea0eb01ac69e62b3ad3933ec5e929764e51c3ba35ecd829478294', '["MIT", "cuda", true]'),
('sha256:68f11d33650b0d7d7a9b082cf75237f5b0743982f8f4649c2c8b6d13c97ad9a9', '[null, "cuda", true]'),
('sha256:75caf6453889b6ac131edf03850ab1b7a0f5df10610e8e0f387ebc017443039f', '[null, "unknown", false]'),
('sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7', '[null, "cuda", true]'),
('sha256:ca3dafd1c6b1bf76fcd0f4bd6116b9597759264dc2bce7c53ab4ffa0144a955f', '[null, "cuda", true]'),
('sha256:cbe290f939b5a4a0040324b037d94ee57045ec9ba2254c209d9dfa22bb5ff1ef', '[null, "unknown", false]'),
('sha256:e4447442437a589bc50da4a812653048d749be6898decdf9ffe3fa58a474adca', '[null, "cuda", true]'),
('sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', '[null, "triton", true]');

delete from implementations;
insert into implementations (digest, operation_digest, project_digest, source_available, manifest) overriding system value values
('sha256:00c7c30daa1de77eb2c488ebb7935c33421f50f7584cc015b074422e9fe4cf3d', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"name":"run-3"},"spec":{"callable":{"language":"cuda"},"licensing":{},"operation":{"specDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"},"projectRevision":{"repository":"https://example.org/kernels","version":"run-3"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:0a62434030538078e7454a6b073f46bf53715fefff8dbba13ad8c7443c86e79f', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a', 'true', E'{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"description":"Made up for a test.\\n<b>\\"µ\\"</b>","labels":{"round":"one"},"name":"detailed-0","sourceRefs":[{"url":"https://example.org/ref"}]},"spec":{"callable":{"language":"cuda"},"licensing":{"declared":"MIT"},"operation":{"specDigest":"sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b"},"projectRevision":{"commit":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","repository":"https://example.org/detailed","version":"0"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:11c73cb4e638a2e17558d99a95969dc5e43ca840c0d3617a847a0e40baff2560', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"name":"run-5"},"spec":{"callable":{"language":"cuda"},"licensing":{},"operation":{"specDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"},"projectRevision":{"repository":"https://example.org/kernels","version":"run-5"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:121b751b96c86b64a48712671148a198e0b7dc8b67778e0bd69a86bb8c43ff9a', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'sha256:23af10039563d4badd8dedadc8080ba5b6babe1f8f029bdc6bd31ea8b1125d4b', 'false', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"authors":[{"name":"entrant-2"}],"name":"sol-submission-2","title":"entrant-2 · 001_scale"},"spec":{"callable":{"language":"unknown"},"licensing":{},"operation":{"specDigest":"sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb"},"projectRevision":{"version":"submission-2"},"support":{"dtypes":["bf16"],"hardwareArchitectures":["sm_100"],"productsTested":["NVIDIA B200"]}}}'),
('sha256:387477fa245a97b0d7a5f72b4aa11f908ec53d1d9c78bb3df9a1ceaaadb3846f', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"name":"run-4"},"spec":{"callable":{"language":"cuda"},"licensing":{},"operation":{"specDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"},"projectRevision":{"repository":"https://example.org/kernels","version":"run-4"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:432fa7489b0ea0eb01ac69e62b3ad3933ec5e929764e51c3ba35ecd829478294', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a', 'true', E'{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"description":"Made up for a test.\\n<b>\\"µ\\"</b>","labels":{"round":"one"},"name":"detailed-1","sourceRefs":[{"url":"https://example.org/ref"}]},"spec":{"callable":{"language":"cuda"},"licensing":{"declared":"MIT"},"operation":{"specDigest":"sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b"},"projectRevision":{"commit":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","repository":"https://example.org/detailed","version":"1"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:68f11d33650b0d7d7a9b082cf75237f5b0743982f8f4649c2c8b6d13c97ad9a9', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"name":"run-1"},"spec":{"callable":{"language":"cuda"},"licensing":{},"operation":{"specDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"},"projectRevision":{"repository":"https://example.org/kernels","version":"run-1"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:75caf6453889b6ac131edf03850ab1b7a0f5df10610e8e0f387ebc017443039f', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'sha256:b09f072ab8806623c87fff2932a2ae4290c5391745b39ee7c22684194b819d2b', 'false', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"authors":[{"name":"entrant-3"}],"name":"sol-submission-3","title":"entrant-3 · 001_scale"},"spec":{"callable":{"language":"unknown"},"licensing":{},"operation":{"specDigest":"sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb"},"projectRevision":{"version":"submission-3"},"support":{"dtypes":["bf16"],"hardwareArchitectures":["sm_100"],"productsTested":["NVIDIA B200"]}}}'),
('sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"name":"submitted"},"spec":{"callable":{"language":"cuda"},"licensing":{},"operation":{"specDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"},"projectRevision":{"repository":"https://example.org/kernels","version":"submitted"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:ca3dafd1c6b1bf76fcd0f4bd6116b9597759264dc2bce7c53ab4ffa0144a955f', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"name":"run-2"},"spec":{"callable":{"language":"cuda"},"licensing":{},"operation":{"specDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"},"projectRevision":{"repository":"https://example.org/kernels","version":"run-2"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:cbe290f939b5a4a0040324b037d94ee57045ec9ba2254c209d9dfa22bb5ff1ef', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'sha256:ba548985fc3859ab87b6989fdf1c1b3fff7756573dab2a22e81d99cad02814b1', 'false', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"authors":[{"name":"entrant-1"}],"name":"sol-submission-1","title":"entrant-1 · 001_scale"},"spec":{"callable":{"language":"unknown"},"licensing":{},"operation":{"specDigest":"sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb"},"projectRevision":{"version":"submission-1"},"support":{"dtypes":["bf16"],"hardwareArchitectures":["sm_100"],"productsTested":["NVIDIA B200"]}}}'),
('sha256:e4447442437a589bc50da4a812653048d749be6898decdf9ffe3fa58a474adca', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"name":"run-0"},"spec":{"callable":{"language":"cuda"},"licensing":{},"operation":{"specDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"},"projectRevision":{"repository":"https://example.org/kernels","version":"run-0"},"support":{"dtypes":["fp32"],"hardwareArchitectures":["sm_100"]}}}'),
('sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7', 'true', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ImplementationRevision","metadata":{"authors":[{"name":"member"}],"name":"tiled","title":"tiled"},"spec":{"callable":{"language":"triton","path":"src/main.py","symbol":"run"},"licensing":{},"operation":{"specDigest":"sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069"},"projectRevision":{"treeDigest":"sha256:5408abe43fdb86cc9bf3c810fbf05b6daa69ab5ff0b6d585f38971bda834a749","version":"tiled"},"source":{"contentDigest":"sha256:bdf5804cb9a85d4285435a7f8d5eb58b8331cbe064fe510a98e43478c16f0b2e","fileName":"main.py","sizeBytes":14},"support":{"dtypes":["bf16","fp32","fp8_e4m3"],"hardwareArchitectures":["unknown"],"productsTested":["NVIDIA B200"]}}}');

delete from inquiries;
insert into inquiries (id, report_id) overriding system value values
('1', '4');

delete from inquiry_messages;
insert into inquiry_messages (id, inquiry_id, author_id, kind, body, at) overriding system value values
('1', '1', '1', 'QUESTION', 'Made up for a test.', '2026-12-31 08:01:08.971514+00'),
('2', '1', '4', 'ANSWER', 'Made up for a test.', '2026-12-31 08:01:08.992402+00');

delete from issue_report_events;
insert into issue_report_events (id, report_id, actor_id, kind, body, at) overriding system value values
('1', '1', '2', 'OPENED', NULL, '2026-12-31 08:01:08.717876+00'),
('2', '2', '2', 'OPENED', NULL, '2026-12-31 08:01:08.769587+00'),
('3', '3', '2', 'OPENED', NULL, '2026-12-31 08:01:08.79457+00'),
('4', '4', '2', 'OPENED', NULL, '2026-12-31 08:01:08.849663+00'),
('5', '5', '2', 'OPENED', NULL, '2026-12-31 08:01:08.862368+00'),
('6', '1', '1', 'CLAIMED', NULL, '2026-12-31 08:01:08.881245+00'),
('7', '4', '1', 'CLAIMED', NULL, '2026-12-31 08:01:08.896758+00'),
('8', '1', '1', 'COMMENTED', 'Made up for a test.', '2026-12-31 08:01:08.918184+00'),
('9', '1', '2', 'COMMENTED', 'Made up for a test.', '2026-12-31 08:01:08.935635+00'),
('10', '1', '1', 'RESOLVED', 'Made up for a test.', '2026-12-31 08:01:09.119059+00'),
('11', '2', '1', 'DISMISSED', 'Made up for a test.', '2026-12-31 08:01:09.137046+00'),
('12', '3', '2', 'WITHDRAWN', NULL, '2026-12-31 08:01:09.152371+00');

delete from issue_reports;
insert into issue_reports (id, run_id, reporter_id, reason, detail, evidence_url, state, assignee_id, resolution_note, created_at, closed_at, turn, answered, first_answer_at) overriding system value values
('1', '6', '2', 'INCORRECT_RESULT', 'Made up for a test.', NULL, 'RESOLVED', '1', 'Made up for a test.', '2026-12-31 08:01:08.705327+00', '2026-12-31 08:01:09.118237+00', NULL, 'false', '2026-12-31 08:01:08.919275+00'),
('2', '6', '2', 'SUSPECTED_REWARD_HACK', 'Made up for a test.', NULL, 'DISMISSED', NULL, 'Made up for a test.', '2026-12-31 08:01:08.763752+00', '2026-12-31 08:01:09.136782+00', NULL, 'false', '2026-12-31 08:01:09.137417+00'),
('3', '6', '2', 'WRONG_ATTRIBUTION', 'Made up for a test.', NULL, 'WITHDRAWN', NULL, NULL, '2026-12-31 08:01:08.78887+00', '2026-12-31 08:01:09.152111+00', NULL, 'false', NULL),
('4', '6', '2', 'LICENSE_ISSUE', 'Made up for a test.', NULL, 'IN_REVIEW', '1', NULL, '2026-12-31 08:01:08.847296+00', NULL, 'STAFF', 'false', NULL),
('5', '6', '2', 'OTHER', 'Made up for a test.', NULL, 'OPEN', NULL, NULL, '2026-12-31 08:01:08.860332+00', NULL, 'STAFF', 'false', NULL);

delete from notifications;
insert into notifications (user_id, position, read) overriding system value values
('1', '3', 'false'),
('1', '7', 'false'),
('1', '10', 'false'),
('1', '11', 'false'),
('1', '12', 'false'),
('1', '13', 'false'),
('1', '15', 'false'),
('1', '16', 'false'),
('1', '17', 'false'),
('1', '18', 'false'),
('1', '19', 'false'),
('1', '62', 'false'),
('1', '63', 'false'),
('1', '64', 'false'),
('1', '65', 'false'),
('1', '66', 'false'),
('1', '70', 'false'),
('1', '72', 'false'),
('2', '4', 'false'),
('2', '8', 'false'),
('2', '14', 'false'),
('2', '25', 'false'),
('2', '26', 'false'),
('2', '27', 'false'),
('2', '28', 'false'),
('2', '29', 'false'),
('2', '30', 'false'),
('2', '31', 'false'),
('2', '32', 'false'),
('2', '33', 'false'),
('2', '34', 'false'),
('2', '35', 'false'),
('2', '36', 'false'),
('2', '37', 'false'),
('2', '38', 'false'),
('2', '39', 'false'),
('2', '40', 'false'),
('2', '41', 'false'),
('2', '42', 'false'),
('2', '43', 'false'),
('2', '44', 'false'),
('2', '46', 'false'),
('2', '50', 'false'),
('2', '51', 'false'),
('2', '52', 'false'),
('2', '53', 'false'),
('2', '55', 'false'),
('2', '60', 'false'),
('2', '61', 'false'),
('2', '67', 'false'),
('2', '68', 'false'),
('2', '69', 'false'),
('2', '73', 'false'),
('2', '74', 'false'),
('2', '75', 'false'),
('2', '76', 'false'),
('2', '77', 'false'),
('2', '78', 'false'),
('2', '80', 'false'),
('2', '81', 'false'),
('2', '82', 'false'),
('2', '83', 'false'),
('2', '84', 'false'),
('3', '59', 'false'),
('3', '60', 'false'),
('3', '61', 'false'),
('4', '20', 'false'),
('4', '21', 'false'),
('4', '22', 'false'),
('4', '23', 'false'),
('4', '24', 'false'),
('4', '25', 'false'),
('4', '26', 'false'),
('4', '27', 'false'),
('4', '28', 'false'),
('4', '40', 'false'),
('4', '41', 'false'),
('4', '45', 'false'),
('4', '46', 'false'),
('4', '54', 'false'),
('4', '56', 'false'),
('4', '57', 'false'),
('4', '71', 'false'),
('4', '74', 'false'),
('4', '75', 'false'),
('4', '81', 'false'),
('4', '82', 'false'),
('4', '83', 'false'),
('4', '84', 'false');

delete from operation_displays;
insert into operation_displays (digest, slug, name, display_name, family, description) overriding system value values
('sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', '001-scale', '001_scale', 'Scale', 'normalization', NULL),
('sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'scale', 'scale', 'Scale', 'scale', NULL),
('sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'scale-again', 'Scale, again', 'Scale, again', 'scale', 'Made up for a test.
<b>"µ"</b>'),
('sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'scale-rows-n64', 'scale_rows_n64', 'Scale rows n64', 'element-wise', NULL);

delete from operation_facts;
insert into operation_facts (operation_digest, stem, twin_key, family, models, dtypes, words, compounds, stem_words, stem_length, axes, variable_axes, constants, formulas, shapes, shape_key) overriding system value values
('sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'scale', '2fc0bf870bea6cda49bfb438afd0ce7b2f52ce57f4ff220f84624f66599d6f92', 'normalization', '{tiny-1b}', '{bf16}', '{001,1b,normalization,scale,tiny}', '{}', '{scale}', '1', '{n_rows,d}', '{n_rows}', '{"d": 64}', '{}', '[["n_rows", "d"]]', '20000000000040'),
('sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'scale', '2b11e215c5122a025a6406abd3107360aaad17e7f0cbb3663f807ff9bf7bf018', 'scale', '{tiny-1b}', '{fp32}', '{1b,made,multiply,scale,tiny,up}', '{}', '{scale}', '1', '{rows}', '{rows}', '{}', '{}', '[["rows"]]', ''),
('sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'scale-again', '07bff2d79dbc3ca205a384e0fa450b8e163999d3481b0b7c87522f85640575da', 'scale', '{}', '{fp32}', '{again,scale}', '{scaleagain}', '{scale,again,scaleagain}', '2', '{rows}', '{rows}', '{}', '{}', '[["rows"]]', ''),
('sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'scale-rows-n64', 'b84fac6086e4326cbf15f27e7df4e55bdbf7e2fae594d86b62a6387bd7edfd39', 'element-wise', '{}', '{bf16,fp32,fp8_e4m3}', '{element,n64,rows,scale,wise}', '{scalerows}', '{scale,rows,n64,scalerows}', '3', '{m,n,half}', '{m}', '{"n": 64}', '{"half": "n // 2"}', '[["half", 2], ["m", "n"]]', '20000000000040');

delete from operation_orders;
insert into operation_orders (operation_digest, slug, shape, rivals, latest_record) overriding system value values
('sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', '001-scale', 'normalization 20000000000040 scale', '-3', '-1772539200000000'),
('sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'scale', 'scale  scale', '-6', '-1798704069011000'),
('sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'scale-again', 'scale  scale-again', '-2', '-1772452800120000'),
('sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'scale-rows-n64', 'element-wise 20000000000040 scale-rows-n64', '-1', '-1798704066603000');

delete from operations;
insert into operations (digest, slug, name, aliases, tags, manifest) overriding system value values
('sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', '001-scale', '001_scale', '{001_scale}', '{model:tiny-1b,normalization}', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"OperationSpec","metadata":{"name":"001-scale","title":"001_scale"},"spec":{"axes":{"d":{"role":"constant","type":"integer","value":64},"n_rows":{"role":"variable","type":"integer"}},"family":"normalization","inputs":[{"name":"x","tensor":{"dtype":"bf16","shape":["n_rows","d"]}}],"outputs":[{"name":"y","tensor":{"dtype":"bf16","shape":["n_rows","d"]}}],"semantics":{"determinism":"unspecified","mutation":"none"}}}'),
('sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'scale', 'scale', '{multiply}', '{made-up,model:tiny-1b}', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"OperationSpec","metadata":{"name":"scale"},"spec":{"axes":{"rows":{"role":"variable","type":"integer"}},"family":"scale","inputs":[{"name":"x","tensor":{"dtype":"fp32","shape":["rows"]}}],"outputs":[{"name":"y","tensor":{"dtype":"fp32","shape":["rows"]}}],"semantics":{"determinism":"deterministic","mutation":"none"}}}'),
('sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'scale-again', 'Scale, again', '{}', '{}', E'{"apiVersion":"kernelindex.dev/v1alpha1","kind":"OperationSpec","metadata":{"description":"Made up for a test.\\n<b>\\"µ\\"</b>","labels":{"round":"one"},"name":"scale-again","sourceRefs":[{"url":"https://example.org/ref"}],"title":"Scale, again"},"spec":{"axes":{"rows":{"role":"variable","type":"integer"}},"family":"scale","inputs":[{"name":"x","tensor":{"dtype":"fp32","shape":["rows"]}}],"outputs":[{"name":"y","tensor":{"dtype":"fp32","shape":["rows"]}}],"reference":{"language":"c"},"semantics":{"determinism":"deterministic","mutation":"none"}}}'),
('sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'scale-rows-n64', 'scale_rows_n64', '{}', '{}', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"OperationSpec","metadata":{"name":"scale-rows-n64","title":"scale_rows_n64"},"spec":{"axes":{"half":{"expression":"n // 2","role":"derived","type":"integer"},"m":{"role":"variable","type":"integer"},"n":{"role":"constant","type":"integer","value":64}},"family":"element-wise","inputs":[{"name":"x","tensor":{"dtype":"bf16","shape":["m","n"]}},{"name":"packed","tensor":{"dtype":"fp8_e4m3","shape":["half",2]}},{"name":"alpha","scalar":{"dtype":"fp32"}}],"outputs":[{"name":"y","tensor":{"dtype":"bf16","shape":["m","n"]}}],"reference":{"language":"python"},"semantics":{"determinism":"unspecified","mutation":"none"}}}');

delete from people;
insert into people (id, identity_hash, suspended_at, suspension_reason) overriding system value values
('1', E'\\xd90744a983c657ece3ecfaec66ec22c0cfd2c2fb71dbb3f7ab7df20f565733fe', NULL, NULL),
('2', E'\\x2f5dcb687ac12f25d2a4e6e81fd381df39e92fb5cac64925dfa04c31b918371a', NULL, NULL),
('3', E'\\x3bba66af2e2bab9fb7be71ec61a4952e4c4fdcf51062f7a03135dff443233f97', '2026-12-31 08:01:12.056972+00', 'Made up for a test.'),
('4', E'\\x7edda64d60c00cd9a793ab0fc32057410f76842d236436f44f19461edaa49de0', NULL, NULL),
('5', E'\\xbe5c31fe8c18ddcd4a3f10af394e98b6c9de943f27da7329bb93b83227c191c8', NULL, NULL),
('6', E'\\x744887fe5f2fc257616b487f7c1d8a0211e4ff8cbdd328cb0e1415daa7488d8f', NULL, NULL),
('7', E'\\xd75be16703a03861890cc4126944904b6a0894fa9e4c968188dd8c3ff91d8191', NULL, NULL),
('8', E'\\x512731cba10be36d37bf953cea273cf33f5156283bac454b28dad86325a40c37', NULL, NULL);

delete from project_claims;
insert into project_claims (id, project_digest, claimant_id, detail, evidence_url, state, note, created_at, decided_at) overriding system value values
('1', 'sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', '4', 'Made up for a test.', 'https://example.org/me', 'APPROVED', NULL, '2026-12-31 08:01:07.500417+00', '2026-12-31 08:01:07.565479+00'),
('2', 'sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', '4', 'Made up for a test.', 'https://example.org/me', 'APPROVED', NULL, '2026-12-31 08:01:07.525173+00', '2026-12-31 08:01:07.577437+00'),
('3', 'sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', '4', 'Made up for a test.', 'https://example.org/me', 'REVOKED', 'Made up for a test.', '2026-12-31 08:01:07.533492+00', '2026-12-31 08:01:07.599234+00'),
('4', 'sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', '4', 'Made up for a test.', 'https://example.org/me', 'REJECTED', 'Made up for a test.', '2026-12-31 08:01:07.541495+00', '2026-12-31 08:01:07.612143+00'),
('5', 'sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', '4', 'Made up for a test.', 'https://example.org/me', 'PENDING', NULL, '2026-12-31 08:01:07.548952+00', NULL);

delete from project_displays;
insert into project_displays (digest, repository, homepage) overriding system value values
('sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', NULL, NULL),
('sha256:23af10039563d4badd8dedadc8080ba5b6babe1f8f029bdc6bd31ea8b1125d4b', NULL, NULL),
('sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a', 'https://example.org/detailed', 'https://example.org/detailed/home'),
('sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', NULL, NULL),
('sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7', NULL, NULL),
('sha256:b09f072ab8806623c87fff2932a2ae4290c5391745b39ee7c22684194b819d2b', NULL, NULL),
('sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', NULL, NULL),
('sha256:ba548985fc3859ab87b6989fdf1c1b3fff7756573dab2a22e81d99cad02814b1', NULL, NULL),
('sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', NULL, NULL),
('sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', NULL, NULL),
('sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', NULL, NULL),
('sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', NULL, NULL);

delete from project_links;
insert into project_links (implementation_digest, publication) overriding system value values
('sha256:00c7c30daa1de77eb2c488ebb7935c33421f50f7584cc015b074422e9fe4cf3d', '1'),
('sha256:0a62434030538078e7454a6b073f46bf53715fefff8dbba13ad8c7443c86e79f', '1'),
('sha256:11c73cb4e638a2e17558d99a95969dc5e43ca840c0d3617a847a0e40baff2560', '1'),
('sha256:121b751b96c86b64a48712671148a198e0b7dc8b67778e0bd69a86bb8c43ff9a', '30'),
('sha256:387477fa245a97b0d7a5f72b4aa11f908ec53d1d9c78bb3df9a1ceaaadb3846f', '1'),
('sha256:432fa7489b0ea0eb01ac69e62b3ad3933ec5e929764e51c3ba35ecd829478294', '1'),
('sha256:68f11d33650b0d7d7a9b082cf75237f5b0743982f8f4649c2c8b6d13c97ad9a9', '1'),
('sha256:75caf6453889b6ac131edf03850ab1b7a0f5df10610e8e0f387ebc017443039f', '30'),
('sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7', '4'),
('sha256:ca3dafd1c6b1bf76fcd0f4bd6116b9597759264dc2bce7c53ab4ffa0144a955f', '1'),
('sha256:cbe290f939b5a4a0040324b037d94ee57045ec9ba2254c209d9dfa22bb5ff1ef', '30'),
('sha256:e4447442437a589bc50da4a812653048d749be6898decdf9ffe3fa58a474adca', '1'),
('sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', '3');

delete from projects;
insert into projects (digest, slug, name, manifest) overriding system value values
('sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc', 'newcomer', 'newcomer', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"newcomer"},"spec":{"name":"newcomer"}}'),
('sha256:23af10039563d4badd8dedadc8080ba5b6babe1f8f029bdc6bd31ea8b1125d4b', 'sol-user-entrant-2', 'entrant-2', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"sol-user-entrant-2"},"spec":{"host":{"id":"sol-execbench/user/entrant-2","kind":"other"},"name":"entrant-2"}}'),
('sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a', 'detailed', 'detailed', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"detailed"},"spec":{"homepage":"https://example.org/detailed/home","name":"detailed","repository":"https://example.org/detailed"}}'),
('sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0', 'project-3', 'project-3', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"project-3"},"spec":{"name":"project-3"}}'),
('sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7', 'member', 'member', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"member"},"spec":{"name":"member"}}'),
('sha256:b09f072ab8806623c87fff2932a2ae4290c5391745b39ee7c22684194b819d2b', 'sol-user-entrant-3', 'entrant-3', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"sol-user-entrant-3"},"spec":{"host":{"id":"sol-execbench/user/entrant-3","kind":"other"},"name":"entrant-3"}}'),
('sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95', 'project-2', 'project-2', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"project-2"},"spec":{"name":"project-2"}}'),
('sha256:ba548985fc3859ab87b6989fdf1c1b3fff7756573dab2a22e81d99cad02814b1', 'sol-user-entrant-1', 'entrant-1', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"sol-user-entrant-1"},"spec":{"host":{"id":"sol-execbench/user/entrant-1","kind":"other"},"name":"entrant-1"}}'),
('sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f', 'project-4', 'project-4', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"project-4"},"spec":{"name":"project-4"}}'),
('sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192', 'project-0', 'project-0', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"project-0"},"spec":{"name":"project-0"}}'),
('sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7', 'project-5', 'project-5', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"project-5"},"spec":{"name":"project-5"}}'),
('sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045', 'project-1', 'Renamed <One>', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"SoftwareProject","metadata":{"name":"project-1"},"spec":{"name":"project-1"}}');

delete from protocols;
insert into protocols (digest, manifest) overriding system value values
('sha256:279e9ea887a6c4192ef9717b969bb92ba2c4c9dc1adbd2bf2a0208ea866e9098', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkProtocol","metadata":{"name":"made-up"},"spec":{"comparability":{"family":"sol_execbench_leaderboard"},"harness":{"name":"made-up leaderboard"},"measurement":{"primaryStatistic":"mean","timer":"harness_reported"}}}'),
('sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkProtocol","metadata":{"name":"timer"},"spec":{"harness":{"name":"timer","version":"1.0"},"measurement":{"primaryStatistic":"median","timer":"cuda_events"}}}'),
('sha256:4c7e57637b6322432588f78729834fbbb566e19828c85c7c421467ec4b9abab0', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkProtocol","metadata":{"name":"sol-execbench-trace-cuda-events","title":"SOL-ExecBench trace harness, fallen back to CUDA events"},"spec":{"comparability":{"family":"sol_execbench_trace"},"correctness":{"comparator":"sol_execbench_eval","reference":"definition reference implementation"},"harness":{"name":"sol-execbench","repository":"https://github.com/NVIDIA/SOL-ExecBench"},"measurement":{"primaryStatistic":"mean","timer":"cuda_events_fallback"}}}'),
('sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkProtocol","metadata":{"name":"sol-execbench-leaderboard-v1-1","title":"SOL-ExecBench evaluation stack v1.1"},"spec":{"comparability":{"family":"sol_execbench_leaderboard","notes":"Suite-mean latency and SOL-Score as published by the SOL-ExecBench leaderboard. Comparable only within one definition, GPU type, and evaluation stack version."},"correctness":{"comparator":"sol_execbench_eval","reference":"definition reference implementation"},"harness":{"name":"SOL-ExecBench evaluation stack","version":"v1.1"},"measurement":{"primaryStatistic":"mean","timer":"harness_reported"}}}'),
('sha256:683970ea7ae6d764b0b86711c8d9a350914de384ade85b2f6e18f023df111309', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkProtocol","metadata":{"name":"careful"},"spec":{"comparability":{"family":"careful","notes":"Made up for a test."},"correctness":{"comparator":"allclose","reference":"torch"},"harness":{"name":"timer","version":"2.0"},"measurement":{"primaryStatistic":"median","timer":"cuda_events"}}}');

delete from publications;
insert into publications (id, stored_at) overriding system value values
('1', '2026-12-31 08:01:04.851+00'),
('2', '2026-12-31 08:01:06.353+00'),
('3', '2026-12-31 08:01:06.87+00'),
('4', '2026-12-31 08:01:07.193+00'),
('5', '2026-12-31 08:01:07.257+00'),
('6', '2026-12-31 08:01:07.28+00'),
('7', '2026-12-31 08:01:07.628+00'),
('8', '2026-12-31 08:01:07.653+00'),
('9', '2026-12-31 08:01:07.673+00'),
('10', '2026-12-31 08:01:07.682+00'),
('11', '2026-12-31 08:01:07.717+00'),
('12', '2026-12-31 08:01:07.74+00'),
('13', '2026-12-31 08:01:07.774+00'),
('14', '2026-12-31 08:01:07.829+00'),
('15', '2026-12-31 08:01:07.864+00'),
('16', '2026-12-31 08:01:07.891+00'),
('17', '2026-12-31 08:01:07.922+00'),
('18', '2026-12-31 08:01:07.937+00'),
('19', '2026-12-31 08:01:07.963+00'),
('20', '2026-12-31 08:01:07.992+00'),
('21', '2026-12-31 08:01:08.024+00'),
('22', '2026-12-31 08:01:08.057+00'),
('23', '2026-12-31 08:01:08.076+00'),
('24', '2026-12-31 08:01:08.269+00'),
('25', '2026-12-31 08:01:09.035+00'),
('26', '2026-12-31 08:01:09.172+00'),
('27', '2026-12-31 08:01:09.188+00'),
('28', '2026-12-31 08:01:09.204+00'),
('29', '2026-12-31 08:01:10.526+00'),
('30', '2026-12-31 08:01:18.897+00');

delete from record_events;
insert into record_events (group_id, at, cause, run_id, previous_id) overriding system value values
('1', '2026-03-01 12:00:00+00', 'new_run', '1', NULL),
('1', '2026-03-01 12:05:00+00', 'new_run', '6', '1'),
('1', '2026-12-31 08:01:09.011+00', 'retraction', '1', '6'),
('2', '2026-03-01 12:00:00+00', 'new_run', '7', NULL),
('3', '2026-03-01 12:00:00+00', 'new_run', '8', NULL),
('4', '2026-03-01 12:00:00+00', 'new_run', '10', NULL),
('5', '2026-03-01 12:00:00.12+00', 'new_run', '11', NULL),
('5', '2026-03-02 12:00:00.12+00', 'new_run', '12', '11'),
('6', '2026-02-01 00:00:00+00', 'new_run', '13', NULL),
('8', '2026-12-31 08:01:06.603+00', 'new_run', '15', NULL),
('9', '2026-12-31 08:01:06.603+00', 'new_run', '16', NULL),
('10', '2026-03-01 12:00:00.123+00', 'new_run', '18', NULL),
('10', '2026-03-02 12:00:00+00', 'new_run', '19', '18'),
('10', '2026-03-03 12:00:00+00', 'new_run', '20', '19');

delete from replies;
insert into replies (id, run_id, subject, attestation_id, author_id, state, body, moderation_reason, created_at) overriding system value values
('1', '1', 'ATTESTATION', '1', '4', 'PUBLISHED', 'Reply 0.', NULL, '2026-12-31 08:01:08.452326+00'),
('2', '1', 'ATTESTATION', '1', '2', 'PUBLISHED', 'Reply 1.', NULL, '2026-12-31 08:01:08.488583+00'),
('3', '1', 'ATTESTATION', '1', '4', 'HIDDEN', 'Reply 2.', 'Made up for a test.', '2026-12-31 08:01:08.524003+00'),
('4', '1', 'ATTESTATION', '1', '2', 'WITHDRAWN', 'Reply 3.', NULL, '2026-12-31 08:01:08.540833+00'),
('5', '6', 'RETRACTION', NULL, '4', 'PUBLISHED', 'Made up for a test.', NULL, '2026-12-31 08:01:09.087645+00');

delete from rerun_jobs;
insert into rerun_jobs (id, run_id, runner_id, state, leased_at, ends_at, rerun_id, failure) overriding system value values
('1', '2', '4', 'FAILED', '2026-12-31 08:01:08.170473+00', '2026-12-31 08:01:08.209936+00', NULL, 'Made up for a test.'),
('2', '3', '4', 'DONE', '2026-12-31 08:01:08.219654+00', '2026-12-31 08:01:08.266853+00', '10', NULL);

delete from rerun_queue;
insert into rerun_queue (run_id, gpu, priority, could_not_reproduce, open_reports, reporters, disputed, lead, field, impossible, requested) overriding system value values
('2', 'NVIDIA B200', '1000020', '0', '0', '0', 'true', NULL, '0', 'false', 'true'),
('4', 'NVIDIA B200', '1000000', '0', '0', '0', 'false', NULL, '0', 'false', 'true');

delete from rerun_queue_changes;
insert into rerun_queue_changes (id, run_ids, person_id) overriding system value values
('49', '{18,19,20}', NULL),
('50', '{18,19,20}', NULL);

delete from rerun_requests;
insert into rerun_requests (run_id, requested_at) overriding system value values
('2', '2026-12-31 08:01:08.093557+00'),
('3', '2026-12-31 08:01:08.111125+00'),
('4', '2026-12-31 08:01:08.285947+00');

delete from reruns;
insert into reruns (id, run_id, runner_id, publication, payload_hash, envelope, observed_at, recorded_at, verdict, agreement) overriding system value values
('1', '1', '1', '11', 'sha256:6394facf1f48a2b86e3c372dd33539e37b078c91861f8d8edf2162c9ab9e3966', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICIzMmY0YWQ4ZWVmNjMzODZhMjY5YWUzZWIxYmNiMDMwMWQ2NzkwOTI5NGM3OWY5ZDRjMzRiODQ1NTViN2UzOGM2In19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OmU0NDQ3NDQyNDM3YTU4OWJjNTBkYTRhODEyNjUzMDQ4ZDc0OWJlNjg5OGRlY2RmOWZmZTNmYTU4YTQ3NGFkY2EiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDFUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiAxMDEwfX19fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgQjIwMCIsICJhcmNoaXRlY3R1cmUiOiAic21fMTAwIn0sICJzb2Z0d2FyZSI6IHt9fX19fQ==", "signatures": [{"keyid": "", "sig": "i6C8NKW3X27I6bkSPcX+nc4lAHt8j4JhmLR8EFCxXmw92QiMtUYovm4KMAFBlWxaKVHWELSnZg8nUpRk23KuBg=="}]}', '2026-04-01 00:00:00+00', '2026-12-31 08:01:07.701+00', 'AGREES', E'{"verdict": "AGREES", "tolerance": 0.1, "ratio": 1.01, "reasons": ["1.01 \\u00b5s is 1.010\\u00d7 the published 1.00 \\u00b5s, within the tolerance of 10%."], "differences": [], "cases": [], "rule": 2}'),
('2', '1', '2', '12', 'sha256:e13c417b2faea99b773ab526e06127ce578861dcde1025d68bf1393cf7979555', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICIzMmY0YWQ4ZWVmNjMzODZhMjY5YWUzZWIxYmNiMDMwMWQ2NzkwOTI5NGM3OWY5ZDRjMzRiODQ1NTViN2UzOGM2In19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OmU0NDQ3NDQyNDM3YTU4OWJjNTBkYTRhODEyNjUzMDQ4ZDc0OWJlNjg5OGRlY2RmOWZmZTNmYTU4YTQ3NGFkY2EiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDJUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiA5OTB9fX19LCAicHJvdG9jb2wiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiQmVuY2htYXJrUHJvdG9jb2wiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAidGltZXIifSwgInNwZWMiOiB7Imhhcm5lc3MiOiB7Im5hbWUiOiAidGltZXIiLCAidmVyc2lvbiI6ICIxLjAifSwgIm1lYXN1cmVtZW50IjogeyJ0aW1lciI6ICJjdWRhX2V2ZW50cyIsICJwcmltYXJ5U3RhdGlzdGljIjogIm1lZGlhbiJ9fX0sICJlbnZpcm9ubWVudCI6IHsiYXBpVmVyc2lvbiI6ICJrZXJuZWxpbmRleC5kZXYvdjFhbHBoYTEiLCAia2luZCI6ICJFeGVjdXRpb25FbnZpcm9ubWVudCIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJtYWNoaW5lIn0sICJzcGVjIjogeyJoYXJkd2FyZSI6IHsidmVuZG9yIjogIm52aWRpYSIsICJwcm9kdWN0IjogIk5WSURJQSBCMjAwIiwgImFyY2hpdGVjdHVyZSI6ICJzbV8xMDAifSwgInNvZnR3YXJlIjoge319fX19", "signatures": [{"keyid": "", "sig": "IvGfLOtd8H9IQ78DwE7yHZijDsyBPd3YBmm/TObL12/dULviU5nzxT7I0Ev7fI1h4PNHCvDob7CfnUdC23vEAQ=="}]}', '2026-04-02 00:00:00+00', '2026-12-31 08:01:07.726+00', 'AGREES', E'{"verdict": "AGREES", "tolerance": 0.1, "ratio": 0.99, "reasons": ["990 ns is 0.990\\u00d7 the published 1.00 \\u00b5s, within the tolerance of 10%."], "differences": [], "cases": [], "rule": 2}'),
('3', '2', '1', '13', 'sha256:0c17a00c2bb3abb6653464886b2d64a009e156f32f3a2424a28f54dba8378376', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICJjNzM2MjM2YzExNGNkYzdkN2E3NGI3OWMwNjFlMTQ4NjljZTU2YjU2MzkyZWNmNGI5OTIxM2MwMzM4NTdhMTQzIn19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OjY4ZjExZDMzNjUwYjBkN2Q3YTliMDgyY2Y3NTIzN2Y1YjA3NDM5ODJmOGY0NjQ5YzJjOGI2ZDEzYzk3YWQ5YTkiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDFUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiAyMzAwfX19fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgQjIwMCIsICJhcmNoaXRlY3R1cmUiOiAic21fMTAwIn0sICJzb2Z0d2FyZSI6IHt9fX19fQ==", "signatures": [{"keyid": "", "sig": "/I4CHgha7nea5prfsjBfbj5dMqQo0+ur6H2oPOmUlG42HGk7oojjd0qCqrWUYl+iHFmhEolgqI3ybz75w5kQBQ=="}]}', '2026-04-01 00:00:00+00', '2026-12-31 08:01:07.755+00', 'WORSE', E'{"verdict": "WORSE", "tolerance": 0.1, "ratio": 1.15, "reasons": ["2.30 \\u00b5s is 1.15\\u00d7 the published 2.00 \\u00b5s, beyond the tolerance of 10%."], "differences": [], "cases": [], "rule": 2}'),
('4', '3', '3', '14', 'sha256:bfd9dd5fc4e36cc1b424d22870560333475746b159d8302df54d59f9de971908', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICIzOTFiYjNlNzdhNTNiZWRkZTNiNmU5MWVlMTkxMDg5ZmQxNGM4YWZjODg1MDA5NTUwMWJlNWVkYzFlMzg4OGU4In19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OmNhM2RhZmQxYzZiMWJmNzZmY2QwZjRiZDYxMTZiOTU5Nzc1OTI2NGRjMmJjZTdjNTNhYjRmZmEwMTQ0YTk1NWYiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDFUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiAyMDAwfX19fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgQjIwMCIsICJhcmNoaXRlY3R1cmUiOiAic21fMTAwIn0sICJzb2Z0d2FyZSI6IHt9fX19fQ==", "signatures": [{"keyid": "", "sig": "wid9A652G+F5cz6AclGc3iv/2UO4oTzBbVZYDaWP4tpBNlgM0G2Rem3xafEchyMtsfXv4dv17KsmCLG70LJIAA=="}]}', '2026-04-01 00:00:00+00', '2026-12-31 08:01:07.8+00', 'AGREES', E'{"verdict": "AGREES", "tolerance": 0.1, "ratio": 1.0, "reasons": ["2.00 \\u00b5s is 1.000\\u00d7 the published 2.00 \\u00b5s, within the tolerance of 10%."], "differences": [], "cases": [], "rule": 2}'),
('5', '7', '1', '15', 'sha256:6dfd7e7df21a5a5a0a445b657a2e004c52df82c60aa1ee94ace364a52c48cd18', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICIyNmJlMGEzNWIzNzIxMDcyYTI3YTVlNWVmNDM5MDUwYTEwNjAyNjVkZmFiYmJjZWUzNTJkZDMxN2M4NTQ1NDJiIn19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OjE1ZDVhMGY4NzAzMTcyNTljOWYyNmIwZTc0YmYzZjk5MjRmNjdiMTI0NDNmYzdjYWVlMTQyZTZiYWI1NDliMTciLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OjNlYjYyM2YwYTIxMTIyMTAwNjA2N2E4ZTRkYWZiOTY4YWQ4NWUwZDMxOTcwNWZjYjY0ZDViZGUyMGJkOGIyMDYiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDFUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiA3MDAwfX19fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgSDEwMCA4MEdCIEhCTTMiLCAiYXJjaGl0ZWN0dXJlIjogInNtXzEwMCJ9LCAic29mdHdhcmUiOiB7fX19fX0=", "signatures": [{"keyid": "", "sig": "B6236NzzWyBKPPWC+DeTRk0ypdQINfxXd2ImwmXnsUqD6hmAskhiQpfA25RIzK9vt/EpDt6Ztn7yckYTQj0cBQ=="}]}', '2026-04-01 00:00:00+00', '2026-12-31 08:01:07.847+00', 'AGREES', E'{"verdict": "AGREES", "tolerance": 0.1, "ratio": 1.0, "reasons": ["7.00 \\u00b5s is 1.000\\u00d7 the published 7.00 \\u00b5s, within the tolerance of 10%."], "differences": [{"path": "environment.hardware.product", "values": ["NVIDIA H100", "NVIDIA H100 80GB HBM3"], "blocks_comparison": false}], "cases": [], "rule": 2}'),
('6', '4', '1', '16', 'sha256:8889742506ef208374a48f6aa4d21b49debfdd53d2fdd50135ad4ba8ab5d0e33', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICI3YTgyZWNjNjVjYzQ5YTU0NDBiOTg3NzQyYmNlMzM3NDMwODI2NDZjZjEyN2I5ZjkxM2U4ZWYyZWE2OWZmOTcwIn19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OjAwYzdjMzBkYWExZGU3N2ViMmM0ODhlYmI3OTM1YzMzNDIxZjUwZjc1ODRjYzAxNWIwNzQ0MjJlOWZlNGNmM2QiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OjE2ZjYyOTU0NzMwNjE3N2UyNjM3YjVkYzc5ZmMzMDc5N2MxYTU4NjgxOTFlZmMzMGY1ZWY1MzgzMzdlZWU3ZTEiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDFUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiAzMDAwfX19fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgQTEwMCIsICJhcmNoaXRlY3R1cmUiOiAic21fMTAwIn0sICJzb2Z0d2FyZSI6IHt9fX19fQ==", "signatures": [{"keyid": "", "sig": "LdZePw+LL3Z8sdNk+Mdvt0BldtdyAXoHqCZZq1P5w+cXQF5OIDQ1Fiqm3BtycdmY+jxUMyH9xBDCLUpU5tVYBg=="}]}', '2026-04-01 00:00:00+00', '2026-12-31 08:01:07.877+00', 'NOT_COMPARABLE', '{"verdict": "NOT_COMPARABLE", "tolerance": 0.1, "ratio": null, "reasons": ["The rerun has another GPU product: NVIDIA A100, where the run has NVIDIA B200."], "differences": [{"path": "environment.hardware.product", "values": ["NVIDIA B200", "NVIDIA A100"], "blocks_comparison": true}], "cases": [], "rule": 2}'),
('7', '4', '2', '19', 'sha256:039c36b52499217dbf8ace5ffade8e49797e6cf9868274b9f01e981c4d565850', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICI3YTgyZWNjNjVjYzQ5YTU0NDBiOTg3NzQyYmNlMzM3NDMwODI2NDZjZjEyN2I5ZjkxM2U4ZWYyZWE2OWZmOTcwIn19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OjAwYzdjMzBkYWExZGU3N2ViMmM0ODhlYmI3OTM1YzMzNDIxZjUwZjc1ODRjYzAxNWIwNzQ0MjJlOWZlNGNmM2QiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDNUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiAzNDUwfX19fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgQjIwMCIsICJhcmNoaXRlY3R1cmUiOiAic21fMTAwIn0sICJzb2Z0d2FyZSI6IHt9fX19fQ==", "signatures": [{"keyid": "", "sig": "Wd1wLM9aySAU43eTTEZt9yxtOWhdGC8oo0TIdl8qWKGD/mIz159WrccBC+IVo0+LqSY5q92jQyfzpSeZm+RsBg=="}]}', '2026-04-03 00:00:00+00', '2026-12-31 08:01:07.948+00', 'AGREES', E'{"verdict": "AGREES", "tolerance": 0.2, "ratio": 1.15, "reasons": ["3.45 \\u00b5s is 1.15\\u00d7 the published 3.00 \\u00b5s, within the tolerance of 20%."], "differences": [], "cases": [], "rule": 2}'),
('8', '5', '2', '20', 'sha256:589734db47c79685d731465f04c5773baf1c3722e2e14caccbe56f36adbff51e', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICIzMzAxMTg2ZjFjNjBjYWYzNmNlNDU3OGVjMWM5ODRiOGJiOTc3NGQ1YWI3ZDk4M2YyN2YwZjI1YmFlNGM4ODlmIn19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OjM4NzQ3N2ZhMjQ1YTk3YjBkN2E1ZjcyYjRhYTExZjkwOGVjNTNkMWQ5Yzc4YmIzZGY5YTFjZWFhYWRiMzg0NmYiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMDQtMDNUMDA6MDA6MDBaIiwgInRpbWluZyI6IHsicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4iLCAibGF0ZW5jeU5zIjogeyJtZWRpYW4iOiAyMDAwfX19fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgQjIwMCIsICJhcmNoaXRlY3R1cmUiOiAic21fMTAwIn0sICJzb2Z0d2FyZSI6IHt9fX19fQ==", "signatures": [{"keyid": "", "sig": "V/HISWLU8MncC6M1BSaKy6tfBotxmWiHkHfz60MR+d1iK1ard5XSWeVGkokC8OemTJklJwsTNQeYvCuRhz4MBA=="}]}', '2026-04-03 00:00:00+00', '2026-12-31 08:01:07.978+00', 'BETTER', E'{"verdict": "BETTER", "tolerance": 0.2, "ratio": 0.5, "reasons": ["2.00 \\u00b5s is 0.500\\u00d7 the published 4.00 \\u00b5s, beyond the tolerance of 20%."], "differences": [], "cases": [], "rule": 2}'),
('9', '6', '2', '21', 'sha256:f892e7284129d9620887990c0d6eae972ab89043311924ecb5cdba64ff327b55', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICI3NWJmZmRhM2UxMjZjYWY1ZDNiODY0ZDUxMjY1ZDUzN2U5ZDRhNjNiZWQ3MGUxNTE3MjE1MTk4NGM2YWU3MmYwIn19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OjExYzczY2I0ZTYzOGEyZTE3NTU4ZDk5YTk1OTY5ZGM1ZTQzY2E4NDBjMGQzNjE3YTg0N2EwZTQwYmFmZjI1NjAiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogImluY29ycmVjdF9udW1lcmljYWwiLCAib2JzZXJ2ZWRBdCI6ICIyMDI2LTA0LTAzVDAwOjAwOjAwWiJ9fSwgInByb3RvY29sIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1Byb3RvY29sIiwgIm1ldGFkYXRhIjogeyJuYW1lIjogInRpbWVyIn0sICJzcGVjIjogeyJoYXJuZXNzIjogeyJuYW1lIjogInRpbWVyIiwgInZlcnNpb24iOiAiMS4wIn0sICJtZWFzdXJlbWVudCI6IHsidGltZXIiOiAiY3VkYV9ldmVudHMiLCAicHJpbWFyeVN0YXRpc3RpYyI6ICJtZWRpYW4ifX19LCAiZW52aXJvbm1lbnQiOiB7ImFwaVZlcnNpb24iOiAia2VybmVsaW5kZXguZGV2L3YxYWxwaGExIiwgImtpbmQiOiAiRXhlY3V0aW9uRW52aXJvbm1lbnQiLCAibWV0YWRhdGEiOiB7Im5hbWUiOiAibWFjaGluZSJ9LCAic3BlYyI6IHsiaGFyZHdhcmUiOiB7InZlbmRvciI6ICJudmlkaWEiLCAicHJvZHVjdCI6ICJOVklESUEgQjIwMCIsICJhcmNoaXRlY3R1cmUiOiAic21fMTAwIn0sICJzb2Z0d2FyZSI6IHt9fX19fQ==", "signatures": [{"keyid": "", "sig": "wm3vYPj7NWTQmtbM2CAvMVG9M9+iFzke3ovN8G3FSqv6xPq6/e0Fb6uzxRA0Fpui2eBzK5C7DESb67o3qLX8AQ=="}]}', '2026-04-03 00:00:00+00', '2026-12-31 08:01:08.006+00', 'FAILED', '{"verdict": "FAILED", "tolerance": 0.2, "ratio": null, "reasons": ["The kernel did not pass: incorrect numerical."], "differences": [], "cases": [], "rule": 2}'),
('10', '3', '4', '24', 'sha256:0b583ca63c6611edfaff1eb489adc1cf35b6cb57227a341f034b1acb9c31edc3', '{"payloadType": "application/vnd.in-toto+json", "payload": "eyJfdHlwZSI6ICJodHRwczovL2luLXRvdG8uaW8vU3RhdGVtZW50L3YxIiwgInN1YmplY3QiOiBbeyJuYW1lIjogInJ1biIsICJkaWdlc3QiOiB7InNoYTI1NiI6ICIzOTFiYjNlNzdhNTNiZWRkZTNiNmU5MWVlMTkxMDg5ZmQxNGM4YWZjODg1MDA5NTUwMWJlNWVkYzFlMzg4OGU4In19XSwgInByZWRpY2F0ZVR5cGUiOiAidXJuOmtlcm5lbGdyYXBoOnJlcnVuOnYxIiwgInByZWRpY2F0ZSI6IHsicnVuIjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkJlbmNobWFya1J1biIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJyZXJ1biJ9LCAic3BlYyI6IHsiaW1wbGVtZW50YXRpb25EaWdlc3QiOiAic2hhMjU2OmNhM2RhZmQxYzZiMWJmNzZmY2QwZjRiZDYxMTZiOTU5Nzc1OTI2NGRjMmJjZTdjNTNhYjRmZmEwMTQ0YTk1NWYiLCAid29ya2xvYWREaWdlc3QiOiAic2hhMjU2Ojc3MmZjODhkM2E3NzcxYzU3NzgzMzUzYzllNTg3MDM2MjFkNDZlZWMzYTU0YTkxNjM2M2I1NmFmZTYwZDk3NGQiLCAicHJvdG9jb2xEaWdlc3QiOiAic2hhMjU2OjQ0NTAyOGRkNzdmNWNlNjI3YWJjN2M2OWUxOTBmNWQ0MjRiYTExYTZmNmYxMWEzNzAyZGRmZWMyNDE1ZTljMWMiLCAiZW52aXJvbm1lbnREaWdlc3QiOiAic2hhMjU2OmFkNDU5ZTY0M2VmODAyZjcwMDhmMWZhODkxNTc4NWM5MDVkMDVhYmJmZGI1ZWIwMzI4YmUyMTRmOGQ5ZjNhOGIiLCAic3RhdHVzIjogInBhc3NlZCIsICJvYnNlcnZlZEF0IjogIjIwMjYtMTItMzFUMDg6MDE6MDguMjIyMzcxWiIsICJ0aW1pbmciOiB7InByaW1hcnlTdGF0aXN0aWMiOiAibWVkaWFuIiwgImxhdGVuY3lOcyI6IHsibWVkaWFuIjogMjAxMH19fX0sICJwcm90b2NvbCI6IHsiYXBpVmVyc2lvbiI6ICJrZXJuZWxpbmRleC5kZXYvdjFhbHBoYTEiLCAia2luZCI6ICJCZW5jaG1hcmtQcm90b2NvbCIsICJtZXRhZGF0YSI6IHsibmFtZSI6ICJ0aW1lciJ9LCAic3BlYyI6IHsiaGFybmVzcyI6IHsibmFtZSI6ICJ0aW1lciIsICJ2ZXJzaW9uIjogIjEuMCJ9LCAibWVhc3VyZW1lbnQiOiB7InRpbWVyIjogImN1ZGFfZXZlbnRzIiwgInByaW1hcnlTdGF0aXN0aWMiOiAibWVkaWFuIn19fSwgImVudmlyb25tZW50IjogeyJhcGlWZXJzaW9uIjogImtlcm5lbGluZGV4LmRldi92MWFscGhhMSIsICJraW5kIjogIkV4ZWN1dGlvbkVudmlyb25tZW50IiwgIm1ldGFkYXRhIjogeyJuYW1lIjogIm1hY2hpbmUifSwgInNwZWMiOiB7ImhhcmR3YXJlIjogeyJ2ZW5kb3IiOiAibnZpZGlhIiwgInByb2R1Y3QiOiAiTlZJRElBIEIyMDAiLCAiYXJjaGl0ZWN0dXJlIjogInNtXzEwMCJ9LCAic29mdHdhcmUiOiB7fX19fX0=", "signatures": [{"keyid": "", "sig": "90cYldkYzz8FlABCA0Wh+fv9drEeDB8SdLqxCBIa3Dz4Lipv5XHpBKFfrEDEfBjZYlV1KoT8JDWHNUYWEaHzBg=="}]}', '2026-12-31 08:01:08.222371+00', '2026-12-31 08:01:08.25+00', 'AGREES', E'{"verdict": "AGREES", "tolerance": 0.2, "ratio": 1.005, "reasons": ["2.01 \\u00b5s is 1.005\\u00d7 the published 2.00 \\u00b5s, within the tolerance of 20%."], "differences": [], "cases": [], "rule": 2}');

delete from retractions;
insert into retractions (run_id, publication, at, reason) overriding system value values
('6', '25', '2026-12-31 08:01:09.011+00', 'Made up for a test.');

delete from run_displays;
insert into run_displays (run_id, group_id, observed_at, value, source_native, checked, policy_published, digest, implementation_digest, status, title, metric, statistic, unit, display, sample_count, external_id, source_summary, description, comparator, maximum_absolute_error, maximum_relative_error, matched_ratio, labels, other_measurements) overriding system value values
('1', '1', '2026-03-01 12:00:00+00', '1000', 'false', 'true', 'false', 'sha256:32f4ad8eef63386a269ae3eb1bcb0301d67909294c79f9d4c34b84555b7e38c6', 'sha256:e4447442437a589bc50da4a812653048d749be6898decdf9ffe3fa58a474adca', 'passed', 'run-0', 'latency', 'median', 'ns', '1.00 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('2', '1', '2026-03-01 12:01:00+00', '2000', 'false', 'true', 'false', 'sha256:c736236c114cdc7d7a74b79c061e14869ce56b56392ecf4b99213c033857a143', 'sha256:68f11d33650b0d7d7a9b082cf75237f5b0743982f8f4649c2c8b6d13c97ad9a9', 'passed', 'run-1', 'latency', 'median', 'ns', '2.00 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('3', '1', '2026-03-01 12:02:00+00', '2000', 'false', 'true', 'false', 'sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8', 'sha256:ca3dafd1c6b1bf76fcd0f4bd6116b9597759264dc2bce7c53ab4ffa0144a955f', 'passed', 'run-2', 'latency', 'median', 'ns', '2.00 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('4', '1', '2026-03-01 12:03:00+00', '3000', 'false', 'true', 'false', 'sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970', 'sha256:00c7c30daa1de77eb2c488ebb7935c33421f50f7584cc015b074422e9fe4cf3d', 'passed', 'run-3', 'latency', 'median', 'ns', '3.00 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('5', '1', '2026-03-01 12:04:00+00', '4000', 'false', 'true', 'false', 'sha256:3301186f1c60caf36ce4578ec1c984b8bb9774d5ab7d983f27f0f25bae4c889f', 'sha256:387477fa245a97b0d7a5f72b4aa11f908ec53d1d9c78bb3df9a1ceaaadb3846f', 'passed', 'run-4', 'latency', 'median', 'ns', '4.00 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('6', '1', '2026-03-01 12:05:00+00', '500', 'false', 'true', 'false', 'sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0', 'sha256:11c73cb4e638a2e17558d99a95969dc5e43ca840c0d3617a847a0e40baff2560', 'passed', 'run-5', 'latency', 'median', 'ns', '500 ns', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('7', '2', '2026-03-01 12:00:00+00', '7000', 'false', 'true', 'false', 'sha256:26be0a35b3721072a27a5e5ef439050a1060265dfabbbcee352dd317c854542b', 'sha256:15d5a0f870317259c9f26b0e74bf3f9924f67b12443fc7caee142e6bab549b17', 'passed', 'run-0', 'latency', 'median', 'ns', '7.00 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('8', '3', '2026-03-01 12:00:00+00', '900', 'false', 'true', 'false', 'sha256:844d662f9536afa5a74309db0b0ce49577f3008f5913480b97b4fa5234e2097d', 'sha256:5860950812cd44e332d882bc6af70c68bf8040e9aa524b9e4f82d66ed79c75ff', 'passed', E'Ünïcode, ''quotes'' and \\', 'latency', 'median', 'ns', '900 ns', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('9', '1', '2026-03-01 12:00:00+00', '1500', 'false', 'true', 'false', 'sha256:bb86225b61f36602427d972726d4bd1ad19538a3bceae9b769d4b4ac1a61fe5d', 'sha256:33b0254fb7a54f75a340ae1018277bd16304794fd2fe2a2e0a900777b9a5135e', 'passed', 'with-an-interval', 'latency', 'median', 'ns', '1.50 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('10', '4', '2026-03-01 12:00:00+00', '800', 'false', 'true', 'false', 'sha256:6535967adeebc708d9dad2d5857e99860d9eb04c4b9c9dfc038f4a4fe946f95f', 'sha256:e3c5bbdea4af7608792ed85dbe49ae5850f9910dd3b3f1c1182a1df01d373d5b', 'passed', 'of-an-unknown-workload', 'latency', 'median', 'ns', '800 ns', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('11', '5', '2026-03-01 12:00:00.12+00', '3000000000', 'false', 'true', 'true', 'sha256:c021d3e0ff7aeb35b2ddd49caf41d49cb69f382ea049f05f646e6e2407134ae9', 'sha256:0a62434030538078e7454a6b073f46bf53715fefff8dbba13ad8c7443c86e79f', 'passed', 'detailed-0', 'latency', 'median', 'ns', '3.00 s', '50', NULL, NULL, 'Made up for a test.
<b>"µ"</b>', 'allclose', '1e-07', '0.30000000000000004', '1', '{"round":"one"}', '[["bandwidth","mean","gb_s",null,"1e+21 gb_s",1e+21]]'),
('12', '5', '2026-03-02 12:00:00.12+00', '2999999999', 'false', 'true', 'true', 'sha256:c1dea58da47213c1dc64e5c1aed49f8ea826632c0eb4f30619fcd930e68d43ec', 'sha256:432fa7489b0ea0eb01ac69e62b3ad3933ec5e929764e51c3ba35ecd829478294', 'passed', 'detailed-1', 'latency', 'median', 'ns', '3.00 s', '50', NULL, NULL, NULL, 'allclose', '1e-07', '0.30000000000000004', '1', NULL, '[["bandwidth","mean","gb_s",null,"1e+21 gb_s",1e+21]]'),
('13', '6', '2026-02-01 00:00:00+00', '4000', 'false', 'true', 'false', 'sha256:86e911984f0fbe98873f2c442c92d4937667394460956ca53c29a42c1acc4892', 'sha256:1111111111111111111111111111111111111111111111111111111111111111', 'passed', 'made-up', 'latency', 'mean', 'ns', '4.00 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('14', '7', '2026-03-01 12:00:00+00', NULL, 'false', 'true', 'false', 'sha256:cba3d111b6b38ac0cdbba9bbca0d7609bee5b9e7bc59b1ddd0547d20bed5fa68', 'sha256:32034930fa7cca52f996d66a1a8a7bc44a53fd24e678d3c50f01aa3647b82aef', 'incorrect_numerical', 'failed', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('15', '8', '2026-03-17 05:19:52.543+00', '10000', 'true', 'true', 'true', 'sha256:393581937c517480f027ba30d77f5507811eb42f1269865bbdd44a31bd420c6e', 'sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', 'passed', 'tiled · scale_rows_n64 · m=8', 'latency', 'mean', 'ns', '10.0 µs', NULL, NULL, '4.00× reference', NULL, 'sol_execbench_eval', '0.5', '0.25', NULL, NULL, NULL),
('16', '9', '2026-03-17 05:19:52.543+00', '10000', 'true', 'true', 'true', 'sha256:b5a3f77b5c84556aca4872dea54b2775dd233fe85dcd8899ce370b2b0171d93b', 'sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', 'passed', 'tiled · scale_rows_n64 · m=16', 'latency', 'mean', 'ns', '10.0 µs', NULL, NULL, '4.00× reference', NULL, 'sol_execbench_eval', '0.5', '0.25', NULL, NULL, NULL),
('17', '1', '2026-03-01 12:00:00+00', '1200', 'false', 'true', 'false', 'sha256:d85634acd1cf626a7e070237139c42d5efd0cd2bd77cb4905702048bfa24c9e4', 'sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7', 'passed', 'submitted', 'latency', 'median', 'ns', '1.20 µs', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('18', '10', '2026-03-01 12:00:00.123+00', '50000', 'true', 'true', 'false', 'sha256:a56e19777cff74388b759ed49389d910ba7d6cdd14ec6b7ff2f136199b384d18', 'sha256:cbe290f939b5a4a0040324b037d94ee57045ec9ba2254c209d9dfa22bb5ff1ef', 'passed', 'entrant-1 · 001_scale · B200', 'latency', 'mean', 'ns', '50.0 µs', NULL, 'submission/1', 'SOL 0.5000', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('19', '10', '2026-03-02 12:00:00+00', '40000', 'true', 'true', 'false', 'sha256:2e58d59d745ecaf92b8a68f829c19e2e8f39c015a67e605d721d6c356e642b27', 'sha256:121b751b96c86b64a48712671148a198e0b7dc8b67778e0bd69a86bb8c43ff9a', 'passed', 'entrant-2 · 001_scale · B200', 'latency', 'mean', 'ns', '40.0 µs', NULL, 'submission/2', 'SOL 0.5000', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
('20', '10', '2026-03-03 12:00:00+00', '10000', 'true', 'true', 'false', 'sha256:d49143735a5e9a70dae96bc5fd883c9edac85140b456ed54d3131ee07fe9f375', 'sha256:75caf6453889b6ac131edf03850ab1b7a0f5df10610e8e0f387ebc017443039f', 'passed', 'entrant-3 · 001_scale · B200', 'latency', 'mean', 'ns', '10.0 µs', NULL, 'submission/3', 'SOL 0.5000', NULL, NULL, NULL, NULL, NULL, NULL, NULL);

delete from run_facets;
insert into run_facets (run_id, observed_at, status, level, source, gpu, protocol_digest, environment_digest, operation_digest, project_digest) overriding system value values
('1', '2026-03-01 12:00:00+00', 'passed', 'REPLICATED', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:be2705e00ed0bb6c697a3e1366aa894a4f9a8074671f83b056beb58599e1e192'),
('2', '2026-03-01 12:01:00+00', 'passed', 'REPRODUCIBLE', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:f0bb2eb18d85efdeec81d9a731677fd8a6b671b1fc0cb67596a7f94dbf2b6045'),
('3', '2026-03-01 12:02:00+00', 'passed', 'VERIFIED', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:b7806e0f61d887980b0aa369f64bd55cfb8f8b1cd4cb71a952cc3a79c1d0ef95'),
('4', '2026-03-01 12:03:00+00', 'passed', 'VERIFIED', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:760e994ca52bcc759c745bd20a68ae423f6623196a3e0477ec87b23d4c75f3c0'),
('5', '2026-03-01 12:04:00+00', 'passed', 'VERIFIED', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:be0e6d6feafb222958ef28289fe7899500a7010b80ff46edf309a805c037605f'),
('6', '2026-03-01 12:05:00+00', 'passed', 'REPRODUCIBLE', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:e5969fd72f991c8b88af6476e3ba2e12d82bfaaf0281018c64005fdef7a917f7'),
('7', '2026-03-01 12:00:00+00', 'passed', 'VERIFIED', NULL, 'NVIDIA H100', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:342c1dca4a0867193801c8861b2fc5bb6464d104d906771bc036fd5195a84050', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', NULL),
('8', '2026-03-01 12:00:00+00', 'passed', 'REPORTED', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', NULL),
('9', '2026-03-01 12:00:00+00', 'passed', 'REPORTED', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', NULL),
('10', '2026-03-01 12:00:00+00', 'passed', 'REPORTED', NULL, 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', NULL, NULL),
('11', '2026-03-01 12:00:00.12+00', 'passed', 'REPORTED', NULL, 'NVIDIA B200', 'sha256:683970ea7ae6d764b0b86711c8d9a350914de384ade85b2f6e18f023df111309', 'sha256:740b312ded3976358f9b0a8d559c2f05a0e27624618068645df2951e6d5ef87e', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a'),
('12', '2026-03-02 12:00:00.12+00', 'passed', 'REPORTED', NULL, 'NVIDIA B200', 'sha256:683970ea7ae6d764b0b86711c8d9a350914de384ade85b2f6e18f023df111309', 'sha256:740b312ded3976358f9b0a8d559c2f05a0e27624618068645df2951e6d5ef87e', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'sha256:431fdc5e9d8ef9f9a782785f9b90f4f546567e53ba891dd0fda3b953c83d3a8a'),
('13', '2026-02-01 00:00:00+00', 'passed', 'REPORTED', NULL, 'NVIDIA B200', 'sha256:279e9ea887a6c4192ef9717b969bb92ba2c4c9dc1adbd2bf2a0208ea866e9098', 'sha256:d6694c0e5491fe221705a840365180ecae9f736f8c2b3038fcfde3c7a33cc6ba', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', NULL),
('14', '2026-03-01 12:00:00+00', 'incorrect_numerical', 'REPORTED', 'made-up', 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', NULL),
('15', '2026-03-17 05:19:52.543+00', 'passed', 'REPORTED', 'community', 'NVIDIA B200', 'sha256:4c7e57637b6322432588f78729834fbbb566e19828c85c7c421467ec4b9abab0', 'sha256:93e20258067a2e79d9eefc63032e8758db2afab750e42f24e5bda0f193401ba2', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7'),
('16', '2026-03-17 05:19:52.543+00', 'passed', 'REPORTED', 'community', 'NVIDIA B200', 'sha256:4c7e57637b6322432588f78729834fbbb566e19828c85c7c421467ec4b9abab0', 'sha256:93e20258067a2e79d9eefc63032e8758db2afab750e42f24e5bda0f193401ba2', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'sha256:7ac941edf7101635cd2696212d97e48dbdb34a9e1d34160e2198c7f3975970e7'),
('17', '2026-03-01 12:00:00+00', 'passed', 'REPORTED', 'community', 'NVIDIA B200', 'sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', 'sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'sha256:1668fad46a50b56d32bd349fa2b3eff219fdd8dc7e92c3bac0a9c54f398b78cc'),
('18', '2026-03-01 12:00:00.123+00', 'passed', 'REPORTED', 'sol-execbench', 'NVIDIA B200', 'sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0', 'sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'sha256:ba548985fc3859ab87b6989fdf1c1b3fff7756573dab2a22e81d99cad02814b1'),
('19', '2026-03-02 12:00:00+00', 'passed', 'REPORTED', 'sol-execbench', 'NVIDIA B200', 'sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0', 'sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'sha256:23af10039563d4badd8dedadc8080ba5b6babe1f8f029bdc6bd31ea8b1125d4b'),
('20', '2026-03-03 12:00:00+00', 'passed', 'REPORTED', 'sol-execbench', 'NVIDIA B200', 'sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0', 'sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'sha256:b09f072ab8806623c87fff2932a2ae4290c5391745b39ee7c22684194b819d2b');

delete from run_uuids;
insert into run_uuids (uuid, run_id) overriding system value values
('00000000-0000-0000-0000-000000000001', '14');

delete from runner_contacts;
insert into runner_contacts (runner_id, at, gpu) overriding system value values
('4', '2026-12-31 08:01:08.216697+00', 'b200');

delete from runner_nonces;
insert into runner_nonces (runner_id, nonce, expires_at) overriding system value values
('4', '0c803da8fe31b4dd6366ed16dfffce5a', '2026-12-31 08:05:08.211554+00'),
('4', '328c6e797cd4d185f436fea6894d2536', '2026-12-31 08:05:08.177289+00'),
('4', 'd63fdd4f81751ac8c16db8cc7380abe4', '2026-12-31 08:05:08.119886+00');

delete from runners;
insert into runners (id, name, operator, public_key, registered_at, revoked_at, revocation_reason) overriding system value values
('1', 'runner-a', 'Made-up lab a', '-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEAhfs19I6g822BSyq1RQpeodfaaj08V33V6BGSHkLaiUY=
-----END PUBLIC KEY-----
', '2026-12-31 08:01:07.649+00', NULL, NULL),
('2', 'runner-b', 'Made-up lab b', '-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEAAcuXE6qkwfqmHmZDVu6Q5PhVN0qW/uvFyiRG0WiAQkY=
-----END PUBLIC KEY-----
', '2026-12-31 08:01:07.665+00', NULL, NULL),
('3', 'runner-c', 'Made-up lab c', '-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEASuiUKurY/v58V+qmviL+FPSK3HU8ajatmFBkCkvdaWE=
-----END PUBLIC KEY-----
', '2026-12-31 08:01:07.68+00', '2026-12-31 08:01:08.043+00', 'Made up for a test.'),
('4', 'runner-d', 'Lab A', '-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEAF+mn6QPD8jM5zVlpzYNX9++uIcKiTlOYLVzSnNeaaPg=
-----END PUBLIC KEY-----
', '2026-12-31 08:01:08.074+00', NULL, NULL);

delete from runs;
insert into runs (id, digest, publication, group_id, implementation_digest, status, observed_at, accepted_at, value, interval_low, interval_high, source_native, raw_evidence, published_at, source, manifest, admission) overriding system value values
('1', 'sha256:32f4ad8eef63386a269ae3eb1bcb0301d67909294c79f9d4c34b84555b7e38c6', '1', '1', 'sha256:e4447442437a589bc50da4a812653048d749be6898decdf9ffe3fa58a474adca', 'passed', '2026-03-01 12:00:00+00', NULL, '1000', NULL, NULL, 'false', '{sha256:1111111111111111111111111111111111111111111111111111111111111111}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"run-0"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","evidence":{"logs":{"digest":"sha256:1111111111111111111111111111111111111111111111111111111111111111","uri":"https://example.org/run.log"}},"implementationDigest":"sha256:e4447442437a589bc50da4a812653048d749be6898decdf9ffe3fa58a474adca","observedAt":"2026-03-01T12:00:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":1000},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('2', 'sha256:c736236c114cdc7d7a74b79c061e14869ce56b56392ecf4b99213c033857a143', '1', '1', 'sha256:68f11d33650b0d7d7a9b082cf75237f5b0743982f8f4649c2c8b6d13c97ad9a9', 'passed', '2026-03-01 12:01:00+00', NULL, '2000', NULL, NULL, 'false', '{sha256:1111111111111111111111111111111111111111111111111111111111111111}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"run-1"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","evidence":{"logs":{"digest":"sha256:1111111111111111111111111111111111111111111111111111111111111111","uri":"https://example.org/run.log"}},"implementationDigest":"sha256:68f11d33650b0d7d7a9b082cf75237f5b0743982f8f4649c2c8b6d13c97ad9a9","observedAt":"2026-03-01T12:01:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":2000},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('3', 'sha256:391bb3e77a53bedde3b6e91ee191089fd14c8afc8850095501be5edc1e3888e8', '1', '1', 'sha256:ca3dafd1c6b1bf76fcd0f4bd6116b9597759264dc2bce7c53ab4ffa0144a955f', 'passed', '2026-03-01 12:02:00+00', NULL, '2000', NULL, NULL, 'false', '{sha256:1111111111111111111111111111111111111111111111111111111111111111}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"run-2"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","evidence":{"logs":{"digest":"sha256:1111111111111111111111111111111111111111111111111111111111111111","uri":"https://example.org/run.log"}},"implementationDigest":"sha256:ca3dafd1c6b1bf76fcd0f4bd6116b9597759264dc2bce7c53ab4ffa0144a955f","observedAt":"2026-03-01T12:02:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":2000},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('4', 'sha256:7a82ecc65cc49a5440b987742bce33743082646cf127b9f913e8ef2ea69ff970', '1', '1', 'sha256:00c7c30daa1de77eb2c488ebb7935c33421f50f7584cc015b074422e9fe4cf3d', 'passed', '2026-03-01 12:03:00+00', NULL, '3000', NULL, NULL, 'false', '{sha256:1111111111111111111111111111111111111111111111111111111111111111}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"run-3"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","evidence":{"logs":{"digest":"sha256:1111111111111111111111111111111111111111111111111111111111111111","uri":"https://example.org/run.log"}},"implementationDigest":"sha256:00c7c30daa1de77eb2c488ebb7935c33421f50f7584cc015b074422e9fe4cf3d","observedAt":"2026-03-01T12:03:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":3000},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('5', 'sha256:3301186f1c60caf36ce4578ec1c984b8bb9774d5ab7d983f27f0f25bae4c889f', '1', '1', 'sha256:387477fa245a97b0d7a5f72b4aa11f908ec53d1d9c78bb3df9a1ceaaadb3846f', 'passed', '2026-03-01 12:04:00+00', NULL, '4000', NULL, NULL, 'false', '{sha256:1111111111111111111111111111111111111111111111111111111111111111}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"run-4"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","evidence":{"logs":{"digest":"sha256:1111111111111111111111111111111111111111111111111111111111111111","uri":"https://example.org/run.log"}},"implementationDigest":"sha256:387477fa245a97b0d7a5f72b4aa11f908ec53d1d9c78bb3df9a1ceaaadb3846f","observedAt":"2026-03-01T12:04:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":4000},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('6', 'sha256:75bffda3e126caf5d3b864d51265d537e9d4a63bed70e15172151984c6ae72f0', '1', '1', 'sha256:11c73cb4e638a2e17558d99a95969dc5e43ca840c0d3617a847a0e40baff2560', 'passed', '2026-03-01 12:05:00+00', NULL, '500', NULL, NULL, 'false', '{sha256:1111111111111111111111111111111111111111111111111111111111111111}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"run-5"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","evidence":{"logs":{"digest":"sha256:1111111111111111111111111111111111111111111111111111111111111111","uri":"https://example.org/run.log"}},"implementationDigest":"sha256:11c73cb4e638a2e17558d99a95969dc5e43ca840c0d3617a847a0e40baff2560","observedAt":"2026-03-01T12:05:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":500},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('7', 'sha256:26be0a35b3721072a27a5e5ef439050a1060265dfabbbcee352dd317c854542b', '1', '2', 'sha256:15d5a0f870317259c9f26b0e74bf3f9924f67b12443fc7caee142e6bab549b17', 'passed', '2026-03-01 12:00:00+00', NULL, '7000', NULL, NULL, 'false', '{}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"run-0"},"spec":{"environmentDigest":"sha256:342c1dca4a0867193801c8861b2fc5bb6464d104d906771bc036fd5195a84050","implementationDigest":"sha256:15d5a0f870317259c9f26b0e74bf3f9924f67b12443fc7caee142e6bab549b17","observedAt":"2026-03-01T12:00:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":7000},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('8', 'sha256:844d662f9536afa5a74309db0b0ce49577f3008f5913480b97b4fa5234e2097d', '1', '3', 'sha256:5860950812cd44e332d882bc6af70c68bf8040e9aa524b9e4f82d66ed79c75ff', 'passed', '2026-03-01 12:00:00+00', NULL, '900', NULL, NULL, 'false', '{}', '2026-12-31 08:01:04.664+00', NULL, E'{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"on-a-suite","title":"Ünïcode, ''quotes'' and \\\\"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","implementationDigest":"sha256:5860950812cd44e332d882bc6af70c68bf8040e9aa524b9e4f82d66ed79c75ff","observedAt":"2026-03-01T12:00:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":900},"primaryStatistic":"median"},"workloadDigest":"sha256:d77cb1871fb5c28f729c7c7d221c3d7c2dbf2f8754c2e3b2a2e8f173ed0aa3f4"}}', NULL),
('9', 'sha256:bb86225b61f36602427d972726d4bd1ad19538a3bceae9b769d4b4ac1a61fe5d', '1', '1', 'sha256:33b0254fb7a54f75a340ae1018277bd16304794fd2fe2a2e0a900777b9a5135e', 'passed', '2026-03-01 12:00:00+00', NULL, '1500', '1400', '1600', 'false', '{}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"with-an-interval"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","implementationDigest":"sha256:33b0254fb7a54f75a340ae1018277bd16304794fd2fe2a2e0a900777b9a5135e","observedAt":"2026-03-01T12:00:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"confidence95":[1400,1600],"median":1500},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('10', 'sha256:6535967adeebc708d9dad2d5857e99860d9eb04c4b9c9dfc038f4a4fe946f95f', '1', '4', 'sha256:e3c5bbdea4af7608792ed85dbe49ae5850f9910dd3b3f1c1182a1df01d373d5b', 'passed', '2026-03-01 12:00:00+00', NULL, '800', NULL, NULL, 'false', '{}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"of-an-unknown-workload"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","implementationDigest":"sha256:e3c5bbdea4af7608792ed85dbe49ae5850f9910dd3b3f1c1182a1df01d373d5b","observedAt":"2026-03-01T12:00:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":800},"primaryStatistic":"median"},"workloadDigest":"sha256:6202f828b782a5b3ab0bfbf5af5475f797ba6a9f0381bab3aa7b11f98dce0218"}}', NULL),
('11', 'sha256:c021d3e0ff7aeb35b2ddd49caf41d49cb69f382ea049f05f646e6e2407134ae9', '1', '5', 'sha256:0a62434030538078e7454a6b073f46bf53715fefff8dbba13ad8c7443c86e79f', 'passed', '2026-03-01 12:00:00.12+00', NULL, '3000000000', NULL, NULL, 'false', '{}', '2026-12-31 08:01:04.664+00', NULL, E'{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"description":"Made up for a test.\\n<b>\\"µ\\"</b>","labels":{"round":"one"},"name":"detailed-0","sourceRefs":[{"url":"https://example.org/ref"}]},"spec":{"correctness":{"comparator":"allclose","matchedRatio":1,"maximumAbsoluteError":1e-7,"maximumRelativeError":0.30000000000000004},"environmentDigest":"sha256:740b312ded3976358f9b0a8d559c2f05a0e27624618068645df2951e6d5ef87e","implementationDigest":"sha256:0a62434030538078e7454a6b073f46bf53715fefff8dbba13ad8c7443c86e79f","measurements":[{"metric":"bandwidth","statistic":"mean","unit":"gb_s","value":1e+21}],"observedAt":"2026-03-01T12:00:00.120Z","protocolDigest":"sha256:683970ea7ae6d764b0b86711c8d9a350914de384ade85b2f6e18f023df111309","status":"passed","timing":{"latencyNs":{"median":3000000000},"primaryStatistic":"median","samples":50},"workloadDigest":"sha256:870d76c18a5e06fe292fcd515d733c068189b747833fa8300558dc7eaf5eaeb1"}}', NULL),
('12', 'sha256:c1dea58da47213c1dc64e5c1aed49f8ea826632c0eb4f30619fcd930e68d43ec', '1', '5', 'sha256:432fa7489b0ea0eb01ac69e62b3ad3933ec5e929764e51c3ba35ecd829478294', 'passed', '2026-03-02 12:00:00.12+00', NULL, '2999999999', NULL, NULL, 'false', '{}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"detailed-1"},"spec":{"correctness":{"comparator":"allclose","matchedRatio":1,"maximumAbsoluteError":1e-7,"maximumRelativeError":0.30000000000000004},"environmentDigest":"sha256:740b312ded3976358f9b0a8d559c2f05a0e27624618068645df2951e6d5ef87e","implementationDigest":"sha256:432fa7489b0ea0eb01ac69e62b3ad3933ec5e929764e51c3ba35ecd829478294","measurements":[{"metric":"bandwidth","statistic":"mean","unit":"gb_s","value":1e+21}],"observedAt":"2026-03-02T12:00:00.120Z","protocolDigest":"sha256:683970ea7ae6d764b0b86711c8d9a350914de384ade85b2f6e18f023df111309","status":"passed","timing":{"latencyNs":{"median":2999999999},"primaryStatistic":"median","samples":50},"workloadDigest":"sha256:870d76c18a5e06fe292fcd515d733c068189b747833fa8300558dc7eaf5eaeb1"}}', NULL),
('13', 'sha256:86e911984f0fbe98873f2c442c92d4937667394460956ca53c29a42c1acc4892', '1', '6', 'sha256:1111111111111111111111111111111111111111111111111111111111111111', 'passed', '2026-02-01 00:00:00+00', NULL, '4000', NULL, NULL, 'false', '{}', '2026-12-31 08:01:04.664+00', NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"made-up"},"spec":{"environmentDigest":"sha256:d6694c0e5491fe221705a840365180ecae9f736f8c2b3038fcfde3c7a33cc6ba","implementationDigest":"sha256:1111111111111111111111111111111111111111111111111111111111111111","observedAt":"2026-02-01T00:00:00.000Z","protocolDigest":"sha256:279e9ea887a6c4192ef9717b969bb92ba2c4c9dc1adbd2bf2a0208ea866e9098","status":"passed","timing":{"latencyNs":{"mean":4000},"primaryStatistic":"mean"},"workloadDigest":"sha256:d577d8bfe74030693da963a7ec1ddfe6e38ed51b3993f3bb3f86c3f9c690a4b1"}}', NULL),
('14', 'sha256:cba3d111b6b38ac0cdbba9bbca0d7609bee5b9e7bc59b1ddd0547d20bed5fa68', '1', '7', 'sha256:32034930fa7cca52f996d66a1a8a7bc44a53fd24e678d3c50f01aa3647b82aef', 'incorrect_numerical', '2026-03-01 12:00:00+00', NULL, NULL, NULL, NULL, 'false', '{}', '2026-12-31 08:01:04.664+00', 'made-up', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"failed"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","implementationDigest":"sha256:32034930fa7cca52f996d66a1a8a7bc44a53fd24e678d3c50f01aa3647b82aef","observedAt":"2026-03-01T12:00:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"incorrect_numerical","workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', NULL),
('15', 'sha256:393581937c517480f027ba30d77f5507811eb42f1269865bbdd44a31bd420c6e', '3', '8', 'sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', 'passed', '2026-03-17 05:19:52.543+00', '2026-12-31 08:01:06.603+00', '10000', NULL, NULL, 'true', '{sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92}', '2026-12-31 08:01:06.603+00', 'community', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"scale-rows-n64-case-8","title":"tiled · scale_rows_n64 · m=8"},"spec":{"correctness":{"comparator":"sol_execbench_eval","maximumAbsoluteError":0.5,"maximumRelativeError":0.25},"environmentDigest":"sha256:93e20258067a2e79d9eefc63032e8758db2afab750e42f24e5bda0f193401ba2","evidence":{"logs":{"digest":"sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92","uri":"kernelindex:artifact/sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92"}},"implementationDigest":"sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55","observedAt":"2026-03-17T05:19:52.543Z","protocolDigest":"sha256:4c7e57637b6322432588f78729834fbbb566e19828c85c7c421467ec4b9abab0","sourceNative":{"benchmark":"scale_rows_n64","metrics":{"latency_ms":0.01,"reference_latency_ms":0.04,"speedup_factor":4},"source":"sol-execbench"},"status":"passed","timing":{"latencyNs":{"mean":10000},"primaryStatistic":"mean"},"workloadDigest":"sha256:52a625512d64ea2183343872fbc80d56e55349d3628d87b0a734406eb13d9142"}}', 'SOURCE_NOT_STORED'),
('16', 'sha256:b5a3f77b5c84556aca4872dea54b2775dd233fe85dcd8899ce370b2b0171d93b', '3', '9', 'sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55', 'passed', '2026-03-17 05:19:52.543+00', '2026-12-31 08:01:06.603+00', '10000', NULL, NULL, 'true', '{}', '2026-12-31 08:01:06.603+00', 'community', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"scale-rows-n64-case-16","title":"tiled · scale_rows_n64 · m=16"},"spec":{"correctness":{"comparator":"sol_execbench_eval","maximumAbsoluteError":0.5,"maximumRelativeError":0.25},"environmentDigest":"sha256:93e20258067a2e79d9eefc63032e8758db2afab750e42f24e5bda0f193401ba2","implementationDigest":"sha256:ef1398ff7d52b1cf79c51cbe747b95bea0b41b02e56f0249876b7d1925042a55","observedAt":"2026-03-17T05:19:52.543Z","protocolDigest":"sha256:4c7e57637b6322432588f78729834fbbb566e19828c85c7c421467ec4b9abab0","sourceNative":{"benchmark":"scale_rows_n64","metrics":{"latency_ms":0.01,"reference_latency_ms":0.04,"speedup_factor":4},"source":"sol-execbench"},"status":"passed","timing":{"latencyNs":{"mean":10000},"primaryStatistic":"mean"},"workloadDigest":"sha256:00903389a1e1798873df91b72c035c816209fe15442b2de4ce4d56d8aa486237"}}', 'SOURCE_NOT_STORED'),
('17', 'sha256:d85634acd1cf626a7e070237139c42d5efd0cd2bd77cb4905702048bfa24c9e4', '4', '1', 'sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7', 'passed', '2026-03-01 12:00:00+00', '2026-12-31 08:01:06.967+00', '1200', NULL, NULL, 'false', '{sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92}', '2026-12-31 08:01:06.967+00', 'community', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"submitted"},"spec":{"environmentDigest":"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b","evidence":{"logs":{"digest":"sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92","uri":"https://example.org/run.log"}},"implementationDigest":"sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7","observedAt":"2026-03-01T12:00:00Z","protocolDigest":"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c","status":"passed","timing":{"latencyNs":{"median":1200},"primaryStatistic":"median"},"workloadDigest":"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d"}}', 'SOURCE_NOT_STORED'),
('18', 'sha256:a56e19777cff74388b759ed49389d910ba7d6cdd14ec6b7ff2f136199b384d18', '30', '10', 'sha256:cbe290f939b5a4a0040324b037d94ee57045ec9ba2254c209d9dfa22bb5ff1ef', 'passed', '2026-03-01 12:00:00.123+00', NULL, '50000', NULL, NULL, 'true', '{}', '2026-12-31 08:01:18.412+00', 'sol-execbench', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"sol-submission-1","title":"entrant-1 · 001_scale · B200"},"spec":{"environmentDigest":"sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f","implementationDigest":"sha256:cbe290f939b5a4a0040324b037d94ee57045ec9ba2254c209d9dfa22bb5ff1ef","observedAt":"2026-03-01T12:00:00.123Z","protocolDigest":"sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0","sourceNative":{"benchmark":"001_scale","externalId":"1","metrics":{"latency_ms":0.05,"sol_score":0.5},"source":"sol-execbench"},"status":"passed","timing":{"latencyNs":{"mean":50000},"primaryStatistic":"mean"},"workloadDigest":"sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700"}}', NULL),
('19', 'sha256:2e58d59d745ecaf92b8a68f829c19e2e8f39c015a67e605d721d6c356e642b27', '30', '10', 'sha256:121b751b96c86b64a48712671148a198e0b7dc8b67778e0bd69a86bb8c43ff9a', 'passed', '2026-03-02 12:00:00+00', NULL, '40000', NULL, NULL, 'true', '{}', '2026-12-31 08:01:18.412+00', 'sol-execbench', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"sol-submission-2","title":"entrant-2 · 001_scale · B200"},"spec":{"environmentDigest":"sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f","implementationDigest":"sha256:121b751b96c86b64a48712671148a198e0b7dc8b67778e0bd69a86bb8c43ff9a","observedAt":"2026-03-02T12:00:00.000Z","protocolDigest":"sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0","sourceNative":{"benchmark":"001_scale","externalId":"2","metrics":{"latency_ms":0.04,"sol_score":0.5},"source":"sol-execbench"},"status":"passed","timing":{"latencyNs":{"mean":40000},"primaryStatistic":"mean"},"workloadDigest":"sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700"}}', NULL),
('20', 'sha256:d49143735a5e9a70dae96bc5fd883c9edac85140b456ed54d3131ee07fe9f375', '30', '10', 'sha256:75caf6453889b6ac131edf03850ab1b7a0f5df10610e8e0f387ebc017443039f', 'passed', '2026-03-03 12:00:00+00', NULL, '10000', NULL, NULL, 'true', '{}', '2026-12-31 08:01:18.412+00', 'sol-execbench', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"BenchmarkRun","metadata":{"name":"sol-submission-3","title":"entrant-3 · 001_scale · B200"},"spec":{"environmentDigest":"sha256:f304afb2fedab4bbeadf8ac36a990ff517ab6e824dfe5a3ee0fe46259ff5e39f","implementationDigest":"sha256:75caf6453889b6ac131edf03850ab1b7a0f5df10610e8e0f387ebc017443039f","observedAt":"2026-03-03T12:00:00.000Z","protocolDigest":"sha256:6383f62490dad270ad2146a94f67b48fba5cfcbc0b9b180f02665c69cc4433a0","sourceNative":{"benchmark":"001_scale","externalId":"3","metrics":{"latency_ms":0.01,"sol_score":0.5},"source":"sol-execbench"},"status":"passed","timing":{"latencyNs":{"mean":10000},"primaryStatistic":"mean"},"workloadDigest":"sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700"}}', NULL);

delete from search_terms;
insert into search_terms (kind, term, operations) overriding system value values
('axis', 'd', '1'),
('axis', 'half', '1'),
('axis', 'm', '1'),
('axis', 'n', '1'),
('axis', 'n_rows', '1'),
('axis', 'rows', '2'),
('compound', 'scaleagain', '1'),
('compound', 'scalerows', '1'),
('dtype', 'bf16', '2'),
('dtype', 'fp32', '3'),
('dtype', 'fp8_e4m3', '1'),
('family', 'element-wise', '1'),
('family', 'normalization', '1'),
('family', 'scale', '2'),
('model', 'tiny-1b', '2'),
('traits', '["MIT", "cuda", true]', '0'),
('traits', '[null, "cuda", true]', '0'),
('traits', '[null, "triton", true]', '0'),
('traits', '[null, "unknown", false]', '0'),
('word', '001', '1'),
('word', '1b', '2'),
('word', 'again', '1'),
('word', 'element', '1'),
('word', 'made', '1'),
('word', 'multiply', '1'),
('word', 'n64', '1'),
('word', 'normalization', '1'),
('word', 'rows', '1'),
('word', 'scale', '4'),
('word', 'tiny', '2'),
('word', 'up', '1'),
('word', 'wise', '1');

delete from serving_parts;
insert into serving_parts (digest, kind, manifest) overriding system value values
('sha256:4d4649ae6e68cc35b85649ef6ee412f3c56d3f57584171e63497bec417cfa8e4', 'ServingStackRevision', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingStackRevision","metadata":{"name":"stack"},"spec":{"project":{"name":"Lab (MLPerf submitter)"},"revision":{}}}'),
('sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'ServingWorkload', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingWorkload","metadata":{"name":"load"},"spec":{"loadGeneration":"offline","slo":[{"metric":"ttft_ms","operator":"<=","statistic":"p99","unit":"ms","value":450}],"streaming":false}}'),
('sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'ModelRevision', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ModelRevision","metadata":{"name":"tiny-1b"},"spec":{"model":"Tiny-1B","tokenizer":{"name":"bytes"}}}'),
('sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'ServingConfiguration', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingConfiguration","metadata":{"name":"rack"},"spec":{"options":{"system":"<Rack>"},"stackDigest":"sha256:4d4649ae6e68cc35b85649ef6ee412f3c56d3f57584171e63497bec417cfa8e4"}}');

delete from serving_runs;
insert into serving_runs (digest, model_digest, configuration_digest, workload_digest, group_key, model, model_slug, benchmark, scenario, accelerator, throughput, uuid, source, retracted_at, retraction_reason, supersedes, rank, manifest) overriding system value values
('sha256:459b9a34eaa023acbcb29017519a33036400dc6d93538d9e35158466dd0fb88c', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:c9f7a11c5685270e527d8e24453b4fdd03e2fcb64c848b04ce634fc563e2b1a1', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA B200-SXM', '200', NULL, 'made-up', NULL, NULL, NULL, '2', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-2"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":2},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":200}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-2","scenario":"offline","source":"made-up"},"status":"valid","topology":{"acceleratorModel":"NVIDIA B200-SXM","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}'),
('sha256:67e1dfb1bc6e4114ba5dcf184be2c6046d4e7177eae36b4ec15701be7a2b2149', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:c9f7a11c5685270e527d8e24453b4fdd03e2fcb64c848b04ce634fc563e2b1a1', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA B200-SXM', '100', NULL, 'made-up', NULL, NULL, NULL, NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-4"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":4},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":100}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-4","scenario":"offline","source":"made-up"},"status":"valid","topology":{"acceleratorModel":"NVIDIA B200-SXM","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}'),
('sha256:b0405e79979e7761e8abbf61ceec608921468044c0d638a3451b428fe57d43cb', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:c9f7a11c5685270e527d8e24453b4fdd03e2fcb64c848b04ce634fc563e2b1a1', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA B200-SXM', '1234567.891', '01a00b49-0000-7000-8000-000000000001', 'made-up', NULL, NULL, NULL, '1', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-1"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":1},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":1234567.891}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-1","scenario":"offline","source":"made-up"},"status":"valid","topology":{"acceleratorModel":"NVIDIA B200-SXM","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}'),
('sha256:cb7004394d208bf6a1e1e6ccedd226f827b7f126aabb1383f550ca2b94197336', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:c9f7a11c5685270e527d8e24453b4fdd03e2fcb64c848b04ce634fc563e2b1a1', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA B200-SXM', NULL, NULL, 'made-up', NULL, NULL, NULL, NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-5"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":5},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":9000000000}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-5","scenario":"offline","source":"made-up"},"status":"invalid","topology":{"acceleratorModel":"NVIDIA B200-SXM","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}'),
('sha256:cb7396596bccbd68ee6372b6584ffbbe8662a9df9aced5c579415dec27baeea6', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:afb98c8ac97b414d1a953f79fc70ccbbb46b7c10e6f84590b34b0c3ee6f422cf', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA GB200', '50', NULL, 'made-up', NULL, NULL, NULL, '1', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-6"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":6},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":50}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-6","scenario":"offline","source":"made-up"},"status":"valid","topology":{"acceleratorModel":"NVIDIA GB200","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}'),
('sha256:d4e1531a08a41b147c9bb8b830e123f61a3a07514698bd2dca431557b865c449', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:c9f7a11c5685270e527d8e24453b4fdd03e2fcb64c848b04ce634fc563e2b1a1', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA B200-SXM', '120', NULL, 'made-up', NULL, NULL, 'sha256:67e1dfb1bc6e4114ba5dcf184be2c6046d4e7177eae36b4ec15701be7a2b2149', '3', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-8"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":8},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":120}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-8","scenario":"offline","source":"made-up"},"status":"valid","topology":{"acceleratorModel":"NVIDIA B200-SXM","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}'),
('sha256:e2cd92b3b83c6983535f6357f2a12bd75ef46e8fd62c425d8d6ba46a039365d7', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:c9f7a11c5685270e527d8e24453b4fdd03e2fcb64c848b04ce634fc563e2b1a1', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA B200-SXM', '150', NULL, 'made-up', '2026-03-01 12:00:00+00', 'Made up for a test.', NULL, NULL, '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-7"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":7},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":150}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-7","scenario":"offline","source":"made-up"},"status":"valid","topology":{"acceleratorModel":"NVIDIA B200-SXM","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}'),
('sha256:f609f14c862cee77428fa3a381be2bacd7c7ef7f4bc4a737ef4a08e9e8dc7c92', 'sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86', 'sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821', 'sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993', 'sha256:c9f7a11c5685270e527d8e24453b4fdd03e2fcb64c848b04ce634fc563e2b1a1', 'Tiny-1B', 'tiny-1b', 'tiny-99', 'offline', 'NVIDIA B200-SXM', '200', NULL, 'made-up', NULL, NULL, NULL, '2', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"ServingRun","metadata":{"name":"run-3"},"spec":{"configurationDigest":"sha256:e859d2be4a97721a39680d5fac634ff1fbe8f8ba58707efa3e56c4c8bca9c821","harness":{"name":"loadgen","version":"v1"},"measurements":[{"metric":"ttft","statistic":"p99","unit":"ms","value":3},{"metric":"output_token_throughput_tps","statistic":"reported","unit":"tokens_s","value":200}],"modelDigest":"sha256:ded1723031613e7412848c02bd55ecbaaaaac8ac594e38d915c80e9a08b2ec86","observedAt":"2026-03-01T12:00:00Z","qualityPolicy":"closed_99","sourceNative":{"benchmark":"tiny-99","category":"datacenter","division":"closed","externalId":"v1/1-3","scenario":"offline","source":"made-up"},"status":"valid","topology":{"acceleratorModel":"NVIDIA B200-SXM","acceleratorsPerNode":8,"nodeCount":2},"workloadDigest":"sha256:9c9c6d81d5e3a07f03fd15e9fdc872e16d8be23fa056cee91d0006e750045993"}}');

delete from sessions;
insert into sessions (id, user_id, secret_hash, user_agent, created_at, expires_at) overriding system value values
('1', '6', E'\\x194b95122a0783de006603bf70ec0211ce89d16f4a220d39038662927bf3b5c3', 'python-httpx2/2.18.2', '2026-12-31 08:01:13.734955+00', '2027-01-30 08:01:13.734955+00'),
('2', '7', E'\\x0e4551e0d5378de289e7bc53b885c90c6844ef1f7c7927ea78f0cf5a522b1f0d', 'python-httpx2/2.18.2', '2026-12-31 08:01:14.194746+00', '2027-01-30 08:01:14.194746+00');

delete from sign_in_attempts;
insert into sign_in_attempts (state_hash, browser_hash, provider, code_verifier, nonce, return_path, expires_at) overriding system value values
(E'\\x70921e7e543d846342ee679b91807de62c4493a4c85084dcc69c1a97e49412ce', E'\\x5babda655f378d6f0d0eae25789d213445fcc40c1075b3830427b20e5e17596f', 'oidc', 'UJy5YOpdsDlvG5WyXqgO31_9qaAVdMel6b6PnV72Gjk', 'POef9uzW9nHFgHiJ7UAZIc204cM2ncr1Ij9GnX5j8_8', '/', '2026-12-31 08:11:14.27246+00');

delete from sign_in_links;
insert into sign_in_links (user_id, secret_hash, expires_at) overriding system value values
('8', E'\\xd58ee2dbe1b4234a962d061193ad51fdeb35e054a5a0d41fb2878036f8d7cbb6', '2026-12-31 08:11:15.468364+00');

delete from source_readings;
insert into source_readings (id, source, at, outcome, added_runs, retracted_runs, skipped_rows, failure, file_digest) overriding system value values
('1', 'sol-execbench', '2026-12-31 08:01:18.910963+00', 'UPDATED', '3', '0', '0', NULL, NULL);

delete from sources;
insert into sources (slug, name, kind, url, license, attribution, terms) overriding system value values
('community', 'Community', 'community', NULL, NULL, NULL, NULL),
('made-up', 'Made-up source', NULL, 'https://example.org', 'CC0-1.0', 'Made up for a test.', NULL),
('sol-execbench', 'NVIDIA SOL-ExecBench', 'leaderboard', 'https://research.nvidia.com/benchmarks/sol-execbench', NULL, 'NVIDIA SOL-ExecBench', 'The leaderboard is under the terms of NVIDIA''s website.');

delete from staff_roles;
insert into staff_roles (user_id, role) overriding system value values
('1', 'ADMIN'),
('2', 'CURATOR');

delete from standings;
insert into standings (run_id, group_id, level, disputed, rank, tied, rank_value, tie_order, views) overriding system value values
('1', '1', 'REPLICATED', 'false', '1', 'false', '1000', '037df81796c44fff32f4ad8eef63386a269ae3eb', '255'),
('2', '1', 'REPRODUCIBLE', 'true', '4', 'true', '2000', '237df8179330c8ffc736236c114cdc7d7a74b79c', '51'),
('3', '1', 'VERIFIED', 'false', '4', 'true', '2000', '137df8178f9d41ff391bb3e77a53bedde3b6e91e', '119'),
('4', '1', 'VERIFIED', 'false', '5', 'false', '3000', '137df8178c09baff7a82ecc65cc49a5440b98774', '119'),
('5', '1', 'VERIFIED', 'false', NULL, 'false', NULL, NULL, '0'),
('6', '1', 'REPRODUCIBLE', 'true', NULL, 'false', NULL, NULL, '0'),
('7', '2', 'VERIFIED', 'false', '1', 'false', '7000', '137df81796c44fff26be0a35b3721072a27a5e5e', '119'),
('8', '3', 'REPORTED', 'false', '1', 'false', '900', '337df81796c44fff844d662f9536afa5a74309db', '17'),
('9', '1', 'REPORTED', 'false', '3', 'false', '1500', '337df81796c44fffbb86225b61f36602427d9727', '17'),
('10', '4', 'REPORTED', 'false', '1', 'false', '800', '337df81796c44fff6535967adeebc708d9dad2d5', '17'),
('11', '5', 'REPORTED', 'false', '2', 'false', '3000000000', '337df81796c27b3fc021d3e0ff7aeb35b2ddd49c', '1'),
('12', '5', 'REPORTED', 'false', '1', 'false', '2999999999', '337df80378eb1b3fc1dea58da47213c1dc64e5c1', '17'),
('13', '6', 'REPORTED', 'false', '1', 'false', '4000', '337dfa54e93e7fff86e911984f0fbe98873f2c44', '17'),
('14', '7', 'REPORTED', 'false', NULL, 'false', NULL, NULL, '0'),
('15', '8', 'REPORTED', 'false', '1', 'false', '10000', '337df6db504308e7393581937c517480f027ba30', '17'),
('16', '9', 'REPORTED', 'false', '1', 'false', '10000', '337df6db504308e7b5a3f77b5c84556aca4872de', '17'),
('17', '1', 'REPORTED', 'false', '2', 'false', '1200', '337df81796c44fffd85634acd1cf626a7e070237', '17'),
('18', '10', 'REPORTED', 'false', '3', 'false', '50000', '337df81796c26f87a56e19777cff74388b759ed4', '17'),
('19', '10', 'REPORTED', 'false', '2', 'false', '40000', '337df80378ecefff2e58d59d745ecaf92b8a68f8', '17'),
('20', '10', 'REPORTED', 'false', '1', 'false', '10000', '337df7ef5b158fffd49143735a5e9a70dae96bc5', '17');

delete from submissions;
insert into submissions (id, submitter_id, submitted_at, file_names, file_contents, size_bytes, harness, timezone, preview, withdrawn_at, decision, decided_at, note, source_license, include_logs, stated) overriding system value values
('1', '2', '2026-12-31 08:01:06.582+00', '{document,definition.json,solution.json}', E'{"{\\"definition\\": \\"scale_rows_n64\\", \\"solution\\": \\"tiled\\", \\"workload\\": {\\"axes\\": {\\"M\\": 8}, \\"inputs\\": {\\"X\\": {\\"type\\": \\"random\\"}, \\"packed\\": {\\"type\\": \\"random\\"}, \\"alpha\\": {\\"type\\": \\"scalar\\", \\"value\\": 0.5}}, \\"uuid\\": \\"case 8\\"}, \\"evaluation\\": {\\"status\\": \\"PASSED\\", \\"environment\\": {\\"hardware\\": \\"NVIDIA B200\\", \\"libs\\": {\\"torch\\": \\"2.9.1+cu130\\", \\"triton\\": \\"3.5.1\\", \\"cuda\\": \\"13.0\\"}}, \\"timestamp\\": \\"2026-03-17T14:19:52.543776\\", \\"log\\": \\"/home/member/timing.py:74: UserWarning: CUPTI is not installed. Falling back to CUDA events.\\\\n\\", \\"correctness\\": {\\"max_relative_error\\": 0.25, \\"max_absolute_error\\": 0.5}, \\"performance\\": {\\"latency_ms\\": 0.01, \\"reference_latency_ms\\": 0.04, \\"speedup_factor\\": 4.0}}}
{\\"definition\\": \\"scale_rows_n64\\", \\"solution\\": \\"tiled\\", \\"workload\\": {\\"axes\\": {\\"M\\": 16}, \\"inputs\\": {\\"X\\": {\\"type\\": \\"random\\"}, \\"packed\\": {\\"type\\": \\"random\\"}, \\"alpha\\": {\\"type\\": \\"scalar\\", \\"value\\": 0.5}}, \\"uuid\\": \\"case 16\\"}, \\"evaluation\\": {\\"status\\": \\"PASSED\\", \\"environment\\": {\\"hardware\\": \\"NVIDIA B200\\", \\"libs\\": {\\"torch\\": \\"2.9.1+cu130\\", \\"triton\\": \\"3.5.1\\", \\"cuda\\": \\"13.0\\"}}, \\"timestamp\\": \\"2026-03-17T14:19:52.543776\\", \\"log\\": \\"\\", \\"correctness\\": {\\"max_relative_error\\": 0.25, \\"max_absolute_error\\": 0.5}, \\"performance\\": {\\"latency_ms\\": 0.01, \\"reference_latency_ms\\": 0.04, \\"speedup_factor\\": 4.0}}}
","{\\"name\\": \\"scale_rows_n64\\", \\"op_type\\": \\"element_wise\\", \\"axes\\": {\\"M\\": {\\"type\\": \\"var\\"}, \\"N\\": {\\"type\\": \\"const\\", \\"value\\": 64}, \\"Half\\": {\\"type\\": \\"expr\\", \\"expression\\": \\"N // 2\\"}}, \\"inputs\\": {\\"X\\": {\\"shape\\": [\\"M\\", \\"N\\"], \\"dtype\\": \\"bfloat16\\"}, \\"packed\\": {\\"shape\\": [\\"Half\\", \\"2\\"], \\"dtype\\": \\"float8_e4m3fn\\"}, \\"alpha\\": {\\"shape\\": null, \\"dtype\\": \\"float32\\"}}, \\"outputs\\": {\\"Y\\": {\\"shape\\": [\\"M\\", \\"N\\"], \\"dtype\\": \\"bfloat16\\"}}, \\"reference\\": \\"def run(X, packed, alpha): ...\\"}","{\\"name\\": \\"tiled\\", \\"definition\\": \\"scale_rows_n64\\", \\"author\\": \\"member\\", \\"spec\\": {\\"language\\": \\"triton\\", \\"entry_point\\": \\"src/main.py::run\\", \\"target_hardware\\": [\\"B200\\"]}, \\"sources\\": [{\\"path\\": \\"src/main.py\\", \\"content\\": \\"def run(): ...\\"}]}"}', '1936', 'sol-execbench', 'Asia/Tokyo', E'[{"digest": "sha256:393581937c517480f027ba30d77f5507811eb42f1269865bbdd44a31bd420c6e", "title": "tiled \\u00b7 scale_rows_n64 \\u00b7 m=8", "primary": {"metric": "latency", "statistic": "mean", "unit": "ns", "value": 10000, "sample_count": null}, "would_rank": 1, "out_of": 1, "warnings": ["The timer fell back from CUPTI to CUDA events in 2 of 2 traces, which changes the timing. A warning in one log holds for its whole harness run. These runs have a protocol of their own, and rank apart.", "No licence is named, so this does not publish the source of tiled. Without a public source, a run is REPORTED."], "about": {"operation": "Scale rows n64", "case": "m=8 \\u00b7 bf16, fp8_e4m3", "gpu": "NVIDIA B200", "implementation": "tiled", "project": "member", "failure": null, "group_id": null, "nearest_group_id": 6, "differences": [{"path": "workload", "values": ["m=8 \\u00b7 bf16, fp8_e4m3", "suite of 2 cases \\u00b7 mean latency"], "blocks_comparison": true}, {"path": "environment.hardware.architecture", "values": ["unknown", "sm_100"], "blocks_comparison": true}, {"path": "environment.software.cudaToolkit", "values": ["13.0", "12.8"], "blocks_comparison": true}, {"path": "environment.software.framework.name", "values": ["pytorch", null], "blocks_comparison": true}, {"path": "environment.software.framework.version", "values": ["2.9.1+cu130", null], "blocks_comparison": true}, {"path": "environment.software.libraries.triton", "values": ["3.5.1", null], "blocks_comparison": true}, {"path": "protocol.comparability.family", "values": ["sol_execbench_trace", "sol_execbench_leaderboard"], "blocks_comparison": true}, {"path": "protocol.correctness.comparator", "values": ["sol_execbench_eval", null], "blocks_comparison": true}, {"path": "protocol.correctness.reference", "values": ["definition reference implementation", null], "blocks_comparison": true}, {"path": "protocol.harness.name", "values": ["sol-execbench", "made-up leaderboard"], "blocks_comparison": true}, {"path": "protocol.harness.repository", "values": ["https://github.com/NVIDIA/SOL-ExecBench", null], "blocks_comparison": true}, {"path": "protocol.measurement.timer", "values": ["cuda_events_fallback", "harness_reported"], "blocks_comparison": true}]}}, {"digest": "sha256:b5a3f77b5c84556aca4872dea54b2775dd233fe85dcd8899ce370b2b0171d93b", "title": "tiled \\u00b7 scale_rows_n64 \\u00b7 m=16", "primary": {"metric": "latency", "statistic": "mean", "unit": "ns", "value": 10000, "sample_count": null}, "would_rank": 1, "out_of": 1, "warnings": [], "about": {"operation": "Scale rows n64", "case": "m=16 \\u00b7 bf16, fp8_e4m3", "gpu": "NVIDIA B200", "implementation": "tiled", "project": "member", "failure": null, "group_id": null, "nearest_group_id": 6, "differences": [{"path": "workload", "values": ["m=16 \\u00b7 bf16, fp8_e4m3", "suite of 2 cases \\u00b7 mean latency"], "blocks_comparison": true}, {"path": "environment.hardware.architecture", "values": ["unknown", "sm_100"], "blocks_comparison": true}, {"path": "environment.software.cudaToolkit", "values": ["13.0", "12.8"], "blocks_comparison": true}, {"path": "environment.software.framework.name", "values": ["pytorch", null], "blocks_comparison": true}, {"path": "environment.software.framework.version", "values": ["2.9.1+cu130", null], "blocks_comparison": true}, {"path": "environment.software.libraries.triton", "values": ["3.5.1", null], "blocks_comparison": true}, {"path": "protocol.comparability.family", "values": ["sol_execbench_trace", "sol_execbench_leaderboard"], "blocks_comparison": true}, {"path": "protocol.correctness.comparator", "values": ["sol_execbench_eval", null], "blocks_comparison": true}, {"path": "protocol.correctness.reference", "values": ["definition reference implementation", null], "blocks_comparison": true}, {"path": "protocol.harness.name", "values": ["sol-execbench", "made-up leaderboard"], "blocks_comparison": true}, {"path": "protocol.harness.repository", "values": ["https://github.com/NVIDIA/SOL-ExecBench", null], "blocks_comparison": true}, {"path": "protocol.measurement.timer", "values": ["cuda_events_fallback", "harness_reported"], "blocks_comparison": true}]}}]', NULL, 'ACCEPTED', '2026-12-31 08:01:06.863+00', 'Made up for a test.', NULL, 'true', '{}'),
('2', '2', '2026-12-31 08:01:06.946+00', '{document}', E'{"{\\"projects\\": [{\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"SoftwareProject\\", \\"metadata\\": {\\"name\\": \\"newcomer\\"}, \\"spec\\": {\\"name\\": \\"newcomer\\"}}], \\"operations\\": [], \\"workloads\\": [], \\"implementations\\": [{\\"projectSlug\\": \\"newcomer\\", \\"manifest\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"ImplementationRevision\\", \\"metadata\\": {\\"name\\": \\"submitted\\"}, \\"spec\\": {\\"projectRevision\\": {\\"version\\": \\"submitted\\", \\"repository\\": \\"https://example.org/kernels\\"}, \\"operation\\": {\\"specDigest\\": \\"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0\\"}, \\"callable\\": {\\"language\\": \\"cuda\\"}, \\"support\\": {\\"hardwareArchitectures\\": [\\"sm_100\\"], \\"dtypes\\": [\\"fp32\\"]}, \\"licensing\\": {}}}}], \\"runs\\": [{\\"run\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkRun\\", \\"metadata\\": {\\"name\\": \\"submitted\\"}, \\"spec\\": {\\"implementationDigest\\": \\"sha256:b493e53a0bf4568279edd5f605fca91ecf9457e95924ea4fe5bb5966438ebdb7\\", \\"workloadDigest\\": \\"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d\\", \\"protocolDigest\\": \\"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c\\", \\"environmentDigest\\": \\"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b\\", \\"status\\": \\"passed\\", \\"observedAt\\": \\"2026-03-01T12:00:00Z\\", \\"timing\\": {\\"primaryStatistic\\": \\"median\\", \\"latencyNs\\": {\\"median\\": 1200}}, \\"evidence\\": {\\"logs\\": {\\"uri\\": \\"https://example.org/run.log\\", \\"digest\\": \\"sha256:510ad5a23a435e8bd279df9b38366cdf5620cd22931a4e4e2f72247135f62b92\\"}}}}, \\"protocol\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkProtocol\\", \\"metadata\\": {\\"name\\": \\"timer\\"}, \\"spec\\": {\\"harness\\": {\\"name\\": \\"timer\\", \\"version\\": \\"1.0\\"}, \\"measurement\\": {\\"timer\\": \\"cuda_events\\", \\"primaryStatistic\\": \\"median\\"}}}, \\"environment\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"ExecutionEnvironment\\", \\"metadata\\": {\\"name\\": \\"machine\\"}, \\"spec\\": {\\"hardware\\": {\\"vendor\\": \\"nvidia\\", \\"product\\": \\"NVIDIA B200\\", \\"architecture\\": \\"sm_100\\"}, \\"software\\": {}}}}]}"}', '1956', NULL, NULL, E'[{"digest": "sha256:d85634acd1cf626a7e070237139c42d5efd0cd2bd77cb4905702048bfa24c9e4", "title": "submitted", "primary": {"metric": "latency", "statistic": "median", "unit": "ns", "value": 1200, "sample_count": null}, "would_rank": 3, "out_of": 8, "warnings": [], "about": {"operation": "Scale", "case": "rows=1024 \\u00b7 fp32", "gpu": "NVIDIA B200", "implementation": "submitted", "project": "newcomer", "failure": null, "group_id": 1, "nearest_group_id": null, "differences": []}}]', NULL, 'ACCEPTED', '2026-12-31 08:01:07.175+00', NULL, NULL, 'true', '{}'),
('3', '2', '2026-12-31 08:01:07.308+00', '{document}', E'{"{\\"run\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkRun\\", \\"metadata\\": {\\"name\\": \\"offer-0\\"}, \\"spec\\": {\\"implementationDigest\\": \\"sha256:406f3013e56b97bea8a2d64dc89df27591b6c4e1ccbb72a8542380c0e41fc0ca\\", \\"workloadDigest\\": \\"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d\\", \\"protocolDigest\\": \\"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c\\", \\"environmentDigest\\": \\"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b\\", \\"status\\": \\"passed\\", \\"observedAt\\": \\"2026-03-01T12:00:00Z\\", \\"timing\\": {\\"primaryStatistic\\": \\"median\\", \\"latencyNs\\": {\\"median\\": 1300}}}}, \\"protocol\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkProtocol\\", \\"metadata\\": {\\"name\\": \\"timer\\"}, \\"spec\\": {\\"harness\\": {\\"name\\": \\"timer\\", \\"version\\": \\"1.0\\"}, \\"measurement\\": {\\"timer\\": \\"cuda_events\\", \\"primaryStatistic\\": \\"median\\"}}}, \\"environment\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"ExecutionEnvironment\\", \\"metadata\\": {\\"name\\": \\"machine\\"}, \\"spec\\": {\\"hardware\\": {\\"vendor\\": \\"nvidia\\", \\"product\\": \\"NVIDIA B200\\", \\"architecture\\": \\"sm_100\\"}, \\"software\\": {}}}}"}', '1111', NULL, NULL, E'[{"digest": "sha256:a538a3d5e70f155dd0934babbd3f93ed9d5df50d2cacfce4380fb7ea74ef265c", "title": "offer-0", "primary": {"metric": "latency", "statistic": "median", "unit": "ns", "value": 1300, "sample_count": null}, "would_rank": 4, "out_of": 9, "warnings": [], "about": {"operation": "Scale", "case": "rows=1024 \\u00b7 fp32", "gpu": "NVIDIA B200", "implementation": null, "project": null, "failure": null, "group_id": 1, "nearest_group_id": null, "differences": []}}]', NULL, 'REJECTED', '2026-12-31 08:01:07.388+00', 'Made up for a test.', NULL, 'true', '{}'),
('4', '2', '2026-12-31 08:01:07.338+00', '{document}', E'{"{\\"run\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkRun\\", \\"metadata\\": {\\"name\\": \\"offer-1\\"}, \\"spec\\": {\\"implementationDigest\\": \\"sha256:e429443defef4aec907a3518be5329a9e0ebfbce6e6620d219e321d4b8189f78\\", \\"workloadDigest\\": \\"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d\\", \\"protocolDigest\\": \\"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c\\", \\"environmentDigest\\": \\"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b\\", \\"status\\": \\"passed\\", \\"observedAt\\": \\"2026-03-01T12:00:00Z\\", \\"timing\\": {\\"primaryStatistic\\": \\"median\\", \\"latencyNs\\": {\\"median\\": 1301}}}}, \\"protocol\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkProtocol\\", \\"metadata\\": {\\"name\\": \\"timer\\"}, \\"spec\\": {\\"harness\\": {\\"name\\": \\"timer\\", \\"version\\": \\"1.0\\"}, \\"measurement\\": {\\"timer\\": \\"cuda_events\\", \\"primaryStatistic\\": \\"median\\"}}}, \\"environment\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"ExecutionEnvironment\\", \\"metadata\\": {\\"name\\": \\"machine\\"}, \\"spec\\": {\\"hardware\\": {\\"vendor\\": \\"nvidia\\", \\"product\\": \\"NVIDIA B200\\", \\"architecture\\": \\"sm_100\\"}, \\"software\\": {}}}}"}', '1111', NULL, NULL, E'[{"digest": "sha256:02c947d2893c29d254c32eb37f076b9b487a26b302682d6506988156780b35a7", "title": "offer-1", "primary": {"metric": "latency", "statistic": "median", "unit": "ns", "value": 1301, "sample_count": null}, "would_rank": 4, "out_of": 9, "warnings": [], "about": {"operation": "Scale", "case": "rows=1024 \\u00b7 fp32", "gpu": "NVIDIA B200", "implementation": null, "project": null, "failure": null, "group_id": 1, "nearest_group_id": null, "differences": []}}]', '2026-12-31 08:01:07.405+00', NULL, NULL, NULL, NULL, 'true', '{}'),
('5', '2', '2026-12-31 08:01:07.353+00', '{document}', E'{"{\\"run\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkRun\\", \\"metadata\\": {\\"name\\": \\"offer-2\\"}, \\"spec\\": {\\"implementationDigest\\": \\"sha256:17aa7e9b8dd386f0c522cc6a30ad154e16f2d542acc4dca6ec4cd12ba2c9218f\\", \\"workloadDigest\\": \\"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d\\", \\"protocolDigest\\": \\"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c\\", \\"environmentDigest\\": \\"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b\\", \\"status\\": \\"passed\\", \\"observedAt\\": \\"2026-03-01T12:00:00Z\\", \\"timing\\": {\\"primaryStatistic\\": \\"median\\", \\"latencyNs\\": {\\"median\\": 1302}}}}, \\"protocol\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkProtocol\\", \\"metadata\\": {\\"name\\": \\"timer\\"}, \\"spec\\": {\\"harness\\": {\\"name\\": \\"timer\\", \\"version\\": \\"1.0\\"}, \\"measurement\\": {\\"timer\\": \\"cuda_events\\", \\"primaryStatistic\\": \\"median\\"}}}, \\"environment\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"ExecutionEnvironment\\", \\"metadata\\": {\\"name\\": \\"machine\\"}, \\"spec\\": {\\"hardware\\": {\\"vendor\\": \\"nvidia\\", \\"product\\": \\"NVIDIA B200\\", \\"architecture\\": \\"sm_100\\"}, \\"software\\": {}}}}"}', '1111', NULL, NULL, E'[{"digest": "sha256:54247efa8df2781fdee48acf3a26fd8176297cd7c4a5c93a01032565f97abc5f", "title": "offer-2", "primary": {"metric": "latency", "statistic": "median", "unit": "ns", "value": 1302, "sample_count": null}, "would_rank": 4, "out_of": 9, "warnings": [], "about": {"operation": "Scale", "case": "rows=1024 \\u00b7 fp32", "gpu": "NVIDIA B200", "implementation": null, "project": null, "failure": null, "group_id": 1, "nearest_group_id": null, "differences": []}}]', NULL, NULL, NULL, NULL, NULL, 'true', '{}'),
('6', '2', '2026-12-31 08:01:07.373+00', '{document}', E'{"{\\"run\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkRun\\", \\"metadata\\": {\\"name\\": \\"offer-3\\"}, \\"spec\\": {\\"implementationDigest\\": \\"sha256:65ab84926ccdf5b6045313e9c9c856eca49d7562aaba9c1714317c2c2bf73642\\", \\"workloadDigest\\": \\"sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d\\", \\"protocolDigest\\": \\"sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c\\", \\"environmentDigest\\": \\"sha256:ad459e643ef802f7008f1fa8915785c905d05abbfdb5eb0328be214f8d9f3a8b\\", \\"status\\": \\"passed\\", \\"observedAt\\": \\"2026-03-01T12:00:00Z\\", \\"timing\\": {\\"primaryStatistic\\": \\"median\\", \\"latencyNs\\": {\\"median\\": 1303}}}}, \\"protocol\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"BenchmarkProtocol\\", \\"metadata\\": {\\"name\\": \\"timer\\"}, \\"spec\\": {\\"harness\\": {\\"name\\": \\"timer\\", \\"version\\": \\"1.0\\"}, \\"measurement\\": {\\"timer\\": \\"cuda_events\\", \\"primaryStatistic\\": \\"median\\"}}}, \\"environment\\": {\\"apiVersion\\": \\"kernelindex.dev/v1alpha1\\", \\"kind\\": \\"ExecutionEnvironment\\", \\"metadata\\": {\\"name\\": \\"machine\\"}, \\"spec\\": {\\"hardware\\": {\\"vendor\\": \\"nvidia\\", \\"product\\": \\"NVIDIA B200\\", \\"architecture\\": \\"sm_100\\"}, \\"software\\": {}}}}"}', '1111', NULL, NULL, E'[{"digest": "sha256:41fae4a0d7d07f6804b91baf58321de8f4a0b7c4ad293f6f626d943a57d559f6", "title": "offer-3", "primary": {"metric": "latency", "statistic": "median", "unit": "ns", "value": 1303, "sample_count": null}, "would_rank": 4, "out_of": 9, "warnings": [], "about": {"operation": "Scale", "case": "rows=1024 \\u00b7 fp32", "gpu": "NVIDIA B200", "implementation": null, "project": null, "failure": null, "group_id": 1, "nearest_group_id": null, "differences": []}}]', NULL, NULL, NULL, NULL, NULL, 'true', '{}');

delete from submitted_runs;
insert into submitted_runs (run_id, submission_id) overriding system value values
('15', '1'),
('16', '1'),
('17', '2');

delete from supersessions;
insert into supersessions (run_id, replacement_id, publication, at, reason) overriding system value values
('5', '4', '26', '2026-12-31 08:01:09.163+00', 'Made up for a test.');

delete from tolerances;
insert into tolerances (protocol_digest, publication, tolerance) overriding system value values
('sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', '17', '0.3'),
('sha256:445028dd77f5ce627abc7c69e190f5d424ba11a6f6f11a3702ddfec2415e9c1c', '18', '0.2');

delete from users;
insert into users (id, person_id, provider, subject, login, name, created_at, deleted_at) overriding system value values
('1', '1', 'local', 'admin', 'admin', NULL, '2026-12-31 08:00:59.615845+00', NULL),
('2', '2', 'local', 'member', 'member', NULL, '2026-12-31 08:01:00.724952+00', NULL),
('3', '3', 'local', 'other', 'other', NULL, '2026-12-31 08:01:01.801863+00', NULL),
('4', '4', 'local', 'maintainer', 'maintainer', NULL, '2026-12-31 08:01:03.177686+00', NULL),
('5', '5', NULL, NULL, NULL, NULL, '2026-12-31 08:01:13.229026+00', '2026-12-31 08:01:13.584742+00'),
('6', '6', 'oidc:http://127.0.0.1:45123', 'subject-visitor', 'visitor', 'A Made-up Visitor', '2026-12-31 08:01:13.734955+00', NULL),
('7', '7', 'oidc:http://127.0.0.1:45123', 'subject-mailbox', 'mailbox', 'mailbox', '2026-12-31 08:01:14.194746+00', NULL),
('8', '8', 'local', 'invited', 'invited', NULL, '2026-12-31 08:01:15.468364+00', NULL);

delete from webhook_deliveries;
insert into webhook_deliveries (id, webhook_id, event_id, message_id, state, queued_at, failures, next_attempt_at, attempts, last_attempt_at, outcome) overriding system value values
('1', '1', '6e723476-8bea-45a6-a5a7-ee44237a4441', '42db5e57-0e8a-45f5-8814-6a06b58564eb', 'DELIVERED', '2026-12-31 08:01:10.582289+00', '0', NULL, '1', '2026-12-31 08:01:10.583759+00', 'HTTP 204');

delete from webhooks;
insert into webhooks (id, url, origin, secret, kinds, staff, format, position, added_at) overriding system value values
('1', 'http://127.0.0.1:37359', 'http://127.0.0.1:37359', E'\\x26332d9e4259794991b21e87bc8a210c330ef8e308c0dfab46260740aa7db5c3', '{ADVISORY_WITHDRAWN}', 'false', 'JSON', '84', '2026-12-31 08:01:10.213204+00');

delete from workload_bounds;
insert into workload_bounds (workload_digest, gpu, case_ns, suite_ns) overriding system value values
('sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700', 'NVIDIA B200', '{10000,40000}', '20000');

delete from workload_displays;
insert into workload_displays (digest, label, case_count, comparator, correctness_description, parameters) overriding system value values
('sha256:00903389a1e1798873df91b72c035c816209fe15442b2de4ce4d56d8aa486237', 'm=16 · bf16, fp8_e4m3', '1', 'sol_execbench_eval', NULL, '{}'),
('sha256:52a625512d64ea2183343872fbc80d56e55349d3628d87b0a734406eb13d9142', 'm=8 · bf16, fp8_e4m3', '1', 'sol_execbench_eval', NULL, '{}'),
('sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d', 'rows=1024 · fp32', '1', 'allclose', NULL, '{}'),
('sha256:870d76c18a5e06fe292fcd515d733c068189b747833fa8300558dc7eaf5eaeb1', 'rows=8589934592 · fp32', '1', 'allclose', NULL, '{}'),
('sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700', 'suite of 2 cases · mean latency', '2', 'sol_execbench_eval', 'Correctness must pass on every case in the SOL evaluation stack.', '{}'),
('sha256:d577d8bfe74030693da963a7ec1ddfe6e38ed51b3993f3bb3f86c3f9c690a4b1', 'suite of 2 cases · mean latency', '2', 'sol_execbench_eval', NULL, '{}'),
('sha256:d77cb1871fb5c28f729c7c7d221c3d7c2dbf2f8754c2e3b2a2e8f173ed0aa3f4', 'suite of 2 cases · geomean latency', '2', 'allclose', NULL, '{}');

delete from workload_facts;
insert into workload_facts (workload_digest, operation_digest, suite, cases, shape_key) overriding system value values
('sha256:00903389a1e1798873df91b72c035c816209fe15442b2de4ce4d56d8aa486237', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'false', '[{"m": 16, "n": 64, "half": 32}]', '020000000000010'),
('sha256:52a625512d64ea2183343872fbc80d56e55349d3628d87b0a734406eb13d9142', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'false', '[{"m": 8, "n": 64, "half": 32}]', '020000000000008'),
('sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'false', '[{"rows": 1024}]', '020000000000400'),
('sha256:870d76c18a5e06fe292fcd515d733c068189b747833fa8300558dc7eaf5eaeb1', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', 'false', '[{"rows": 8589934592}]', '020000200000000'),
('sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', 'true', '[{"d": 64, "n_rows": 1}, {"d": 64, "n_rows": 4}]', '120000000000001'),
('sha256:d577d8bfe74030693da963a7ec1ddfe6e38ed51b3993f3bb3f86c3f9c690a4b1', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', 'true', '[{"m": 8, "n": 64, "half": 32}, {"m": 16, "n": 64, "half": 32}]', '120000000000008'),
('sha256:d77cb1871fb5c28f729c7c7d221c3d7c2dbf2f8754c2e3b2a2e8f173ed0aa3f4', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', 'true', '[{"rows": 256}, {"rows": 1024}]', '120000000000100');

delete from workloads;
insert into workloads (digest, operation_digest, manifest) overriding system value values
('sha256:00903389a1e1798873df91b72c035c816209fe15442b2de4ce4d56d8aa486237', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"WorkloadCase","metadata":{"name":"scale-rows-n64-case-16","title":"scale_rows_n64 · m=16"},"spec":{"axes":{"m":16},"correctness":{"comparator":"sol_execbench_eval"},"operationSpecDigest":"sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069","scalars":{"alpha":{"dtype":"fp32","value":0.5}},"tensors":{"packed":{"data":{"generator":"random"},"dtype":"fp8_e4m3","shape":[32,2]},"x":{"data":{"generator":"random"},"dtype":"bf16","shape":[16,64]}}}}'),
('sha256:52a625512d64ea2183343872fbc80d56e55349d3628d87b0a734406eb13d9142', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"WorkloadCase","metadata":{"name":"scale-rows-n64-case-8","title":"scale_rows_n64 · m=8"},"spec":{"axes":{"m":8},"correctness":{"comparator":"sol_execbench_eval"},"operationSpecDigest":"sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069","scalars":{"alpha":{"dtype":"fp32","value":0.5}},"tensors":{"packed":{"data":{"generator":"random"},"dtype":"fp8_e4m3","shape":[32,2]},"x":{"data":{"generator":"random"},"dtype":"bf16","shape":[8,64]}}}}'),
('sha256:772fc88d3a7771c57783353c9e58703621d46eec3a54a916363b56afe60d974d', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"WorkloadCase","metadata":{"name":"rows-1024"},"spec":{"axes":{"rows":1024},"correctness":{"comparator":"allclose"},"operationSpecDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0","tensors":{"x":{"dtype":"fp32","shape":[1024]}}}}'),
('sha256:870d76c18a5e06fe292fcd515d733c068189b747833fa8300558dc7eaf5eaeb1', 'sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b', E'{"apiVersion":"kernelindex.dev/v1alpha1","kind":"WorkloadCase","metadata":{"description":"Made up for a test.\\n<b>\\"µ\\"</b>","labels":{"round":"one"},"name":"rows-8589934592","sourceRefs":[{"url":"https://example.org/ref"}]},"spec":{"axes":{"rows":8589934592},"correctness":{"comparator":"allclose"},"operationSpecDigest":"sha256:d1f8791bd42dc1605ddc56cfb8a0b5cddf19d9e9f923c8f3cab861d349c0e89b","tensors":{"x":{"dtype":"fp32","shape":[8589934592]}}}}'),
('sha256:ccc8f3ede27a7a2f26e14e480b7422f614dc24d2a9f13fe987dc5efbc16f3700', 'sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"WorkloadSuite","metadata":{"name":"001-scale-suite","title":"SOL workload suite: 001_scale"},"spec":{"aggregation":{"metric":"latency","statistic":"mean"},"cases":[{"axes":{"d":64,"n_rows":1},"externalId":"c6acbd08a0e3"},{"axes":{"d":64,"n_rows":4},"externalId":"8acd5314aa41"}],"correctness":{"comparator":"sol_execbench_eval","description":"Correctness must pass on every case in the SOL evaluation stack."},"operationSpecDigest":"sha256:519ecd1d5b5132c373e5f103df6e8fba9e4641a9ae7c61ca96cf5ffcdbe42dbb"}}'),
('sha256:d577d8bfe74030693da963a7ec1ddfe6e38ed51b3993f3bb3f86c3f9c690a4b1', 'sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"WorkloadSuite","metadata":{"name":"made-up"},"spec":{"aggregation":{"metric":"latency","statistic":"mean"},"cases":[{"axes":{"half":32,"m":8,"n":64},"externalId":"8"},{"axes":{"half":32,"m":16,"n":64},"externalId":"16"}],"correctness":{"comparator":"sol_execbench_eval"},"operationSpecDigest":"sha256:d615496c87f50d1c1fa82aec281953f89a9aaba10629d007ede2468579a59069"}}'),
('sha256:d77cb1871fb5c28f729c7c7d221c3d7c2dbf2f8754c2e3b2a2e8f173ed0aa3f4', 'sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0', '{"apiVersion":"kernelindex.dev/v1alpha1","kind":"WorkloadSuite","metadata":{"name":"suite"},"spec":{"aggregation":{"metric":"latency","statistic":"geomean"},"cases":[{"axes":{"rows":256},"externalId":"case-0"},{"axes":{"rows":1024},"externalId":"case-1"}],"correctness":{"comparator":"allclose"},"operationSpecDigest":"sha256:6657863c5762237463450a392e89552156696854b87a6e1c7217ac6f80bc39b0"}}');

select setval('advisories_id_seq', 2);
select setval('api_tokens_id_seq', 6);
select setval('attestations_id_seq', 8);
select setval('comparison_groups_id_seq', 10);
select setval('events_arrival_seq', 85);
select setval('evidence_changes_id_seq', 16);
select setval('inquiries_id_seq', 1);
select setval('inquiry_messages_id_seq', 2);
select setval('issue_report_events_id_seq', 12);
select setval('issue_reports_id_seq', 5);
select setval('people_id_seq', 8);
select setval('project_claims_id_seq', 5);
select setval('replies_id_seq', 5);
select setval('rerun_jobs_id_seq', 2);
select setval('rerun_queue_changes_id_seq', 50);
select setval('reruns_id_seq', 10);
select setval('runners_id_seq', 4);
select setval('runs_id_seq', 20);
select setval('sessions_id_seq', 2);
select setval('source_readings_id_seq', 1);
select setval('submissions_id_seq', 6);
select setval('users_id_seq', 8);
select setval('webhook_deliveries_id_seq', 1);
select setval('webhooks_id_seq', 1);
