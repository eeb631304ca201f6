--
-- PostgreSQL database dump
--

\restrict 2HrcgDMbsFxGIDRr3QkyXhwODb2RZ5aJBTMVXGhsao2VSrn9FBqS4HQcZuUxCaD

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: articles; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.articles (
    id integer,
    title text,
    checksum text
);


ALTER TABLE public.articles OWNER TO postgres;

--
-- Name: members; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.members (
    bio text,
    secret text,
    id integer,
    login text
);


ALTER TABLE public.members OWNER TO postgres;

--
-- Data for Name: articles; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.articles (id, title, checksum) FROM stdin;
0	it's a \\ back; slash\n\ttab, (paren) -- no comment /* */ $$ "q"	93b885adfe0da089cdf634904fd59f71
1	it's a \\ back; slash\n\ttab, (paren) -- no comment /* */ $$ "q"	55a54008ad1ba589aa210d2629c1df41
2	it's a \\ back; slash\n\ttab, (paren) -- no comment /* */ $$ "q"	9e688c58a5487b8eaf69c9e1005ad0bf
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.members (bio, secret, id, login) FROM stdin;
it's a \\ back; slash\n\ttab, (paren) -- no comment /* */ $$ "q"	$1$qVKSqFW8$.Nmy9ox1ih6C/mZfZypKa.	0	ann
it's a \\ back; slash\n\ttab, (paren) -- no comment /* */ $$ "q"	$1$/UGgqu7q$d.qK41TFBiLJYa8uuILSc.	1	o'brien
it's a \\ back; slash\n\ttab, (paren) -- no comment /* */ $$ "q"	$1$zuRBUbb4$F2MWKSQp7.BMaSzchJOtu0	2	zora
\.


--
-- PostgreSQL database dump complete
--

\unrestrict 2HrcgDMbsFxGIDRr3QkyXhwODb2RZ5aJBTMVXGhsao2VSrn9FBqS4HQcZuUxCaD

